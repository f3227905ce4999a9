#include "source/typing/profile.h"

#include <algorithm>

#include "base/text.h"
#include "base/time.h"
#include "source/typing/date_spelling.h"
#include "source/typing/number_spelling.h"

namespace reckoner::source {
namespace {

constexpr Traits numberTraits = trait::pointNumber | trait::commaNumber;
constexpr Traits patternTraits = trait::pattern(datePatterns.size()) - trait::firstPattern;
constexpr Traits readingTraits = numberTraits | patternTraits | trait::flag | trait::time | trait::isoMoment;

constexpr Traits unless(bool holds, Traits traits) {
    return holds ? 0 : traits;
}

Traits examineFlag(std::string_view text) {
    const auto spells = [&](std::string_view word) { return equalIgnoringAsciiCase(text, word); };
    if (spells("true") || spells("false")) {
        return 0;
    }
    const bool isFlag = (text.size() == 1 && std::string_view("01tfynTFYN").contains(text.front())) ||
                        spells("yes") || spells("no");
    return trait::boolean | unless(isFlag, trait::flag);
}

size_t neededDigits(std::string_view fraction) {
    return fraction.find_last_not_of('0') + 1;
}

Traits examineTime(std::string_view text) {
    const auto time = text.size() >= 5 ? parseTimeOfDay(text) : std::nullopt;
    if (!time || time->seconds >= secondsPerDay || neededDigits(time->fraction) > 9) {
        return trait::time;
    }
    return unless(neededDigits(time->fraction) <= 6, trait::wholeMicros);
}

Traits examineIsoMoment(std::string_view text) {
    constexpr int64_t mostNanosSeconds = 9'223'000'000;
    const auto moment = text.size() > 4 && text[4] == '-' ? parseMoment(text) : std::nullopt;
    if (!moment || neededDigits(moment->fraction) > 9 || text.find_first_of("tz") != std::string_view::npos) {
        return trait::isoMoment;
    }
    const bool zoned = moment->offsetSeconds.has_value();
    return unless(!moment->hasTime, trait::dateOnly) |
           unless(moment->seconds % secondsPerDay == 0 && neededDigits(moment->fraction) == 0,
                  trait::midnight) |
           (zoned ? trait::unzoned : trait::zoned) |
           unless(neededDigits(moment->fraction) <= 6, trait::wholeMicros) |
           unless(std::abs(moment->seconds) < mostNanosSeconds, trait::inNanosRange);
}

bool isCanonical(std::string_view text) {
    std::string printed;
    if (const auto moment = parseMoment(text)) {
        appendDate(printed, floorDivide(moment->seconds, secondsPerDay));
    } else if (const auto number = placeDecimal(text, 0)) {
        appendDecimal(printed, number->floor, 0);
    }
    return printed == text;
}

/// Tells whether a type needs more digits than before.
bool widen(Digits& most, const Digits& digits) {
    const bool grew = digits.whole > most.whole || digits.neededScale > most.neededScale;
    most = {.whole = std::max(most.whole, digits.whole),
            .scale = std::max(most.scale, digits.scale),
            .neededScale = std::max(most.neededScale, digits.neededScale)};
    return grew;
}

}  // namespace

Traits dateTraits() {
    return patternTraits | trait::isoMoment;
}

void Profile::add(std::string_view text, Origin origin, uint64_t line) {
    origins_ |= 1U << static_cast<int>(origin);
    if (origin == Origin::List) {
        note(trait::scalar, text, line);
    } else if (origin == Origin::Nested) {
        note(trait::scalar | trait::list | readingTraits, text, line);
    } else {
        note(trait::list | trait::nested | examineScalar(text, origin), text, line);
    }
}

void Profile::addItem(std::string_view text, Origin origin, uint64_t line) {
    origins_ |= 1U << static_cast<int>(origin);
    note(examineScalar(text, origin), text, line);
}

void Profile::note(Traits lacking, std::string_view text, uint64_t line) {
    constexpr size_t longestWitness = 500;
    if ((lacking & ~broken_) != 0 || setRecord_) {
        witnesses_.push_back({.line = line,
                              .value = std::string(text.substr(0, longestWitness)),
                              .traits = lacking & ~broken_});
        broken_ |= lacking;
        setRecord_ = false;
    }
}

Traits Profile::examineScalar(std::string_view text, Origin origin) {
    if (!hasAny(readingTraits)) {
        return 0;
    }
    Traits lacking = unless(origin != Origin::Folder || isCanonical(text), trait::canonical);
    if (text.empty() || text.front() <= ' ' || text.back() <= ' ') {
        const std::string_view trimmed = trim(text);
        lacking |= unless(!text.empty() && trimmed.size() == text.size(), trait::tidy);
        text = trimmed;
    }
    if (text.empty()) {
        return lacking;
    }
    lacking |= hasAny(numberTraits) ? examineNumber(text, origin) : 0;
    lacking |= has(trait::flag) ? examineFlag(text) : 0;
    lacking |= has(trait::time) ? examineTime(text) : 0;
    lacking |= has(trait::isoMoment) ? examineIsoMoment(text) : 0;
    lacking |= hasAny(patternTraits) ? examinePatterns(text) : 0;
    return lacking;
}

Traits Profile::examineNumber(std::string_view text, Origin origin) {
    const bool markFree = std::ranges::none_of(text, [](char c) { return c == '.' || c == ','; });
    const bool native = origin == Origin::Number;
    Traits lacking = unless(markFree, trait::markFree);
    lacking |= unless(has(trait::likeAddress) && std::ranges::count(text, '.') == 3, trait::likeAddress);
    std::optional<WrittenNumber> number;
    for (const auto& [mark, spelling] :
         {std::pair('.', trait::pointNumber), std::pair(',', trait::commaNumber)}) {
        if (!has(spelling)) {
            continue;
        }
        if (!markFree || !number) {
            number = native && !markFree && !text.contains(mark) ? std::nullopt : parseNumber(text, mark);
        }
        if (!number) {
            lacking |= spelling;
            continue;
        }
        const bool cardNumber = !number->fitsInt64 && isDigits(text);
        lacking |= (number->finite ? trait::nonFinite : trait::finite) |
                   unless(native || !(number->leadingZero || cardNumber), trait::quantity) |
                   unless(native || !number->codeLike, trait::unlikeCode) |
                   unless(!number->adorned, trait::unadorned) | unless(number->fitsInt64, trait::fitsInt64) |
                   unless(number->fitsDouble, trait::fitsDouble);
        setRecord_ |=
            widen(mark == '.' ? point_ : comma_, {number->whole, number->scale, number->neededScale});
    }
    return lacking;
}

Traits Profile::examinePatterns(std::string_view text) {
    Traits lacking = 0;
    for (size_t i = 0; i < datePatterns.size(); ++i) {
        const auto date = has(trait::pattern(i)) ? parseDate(text, datePatterns.at(i)) : std::nullopt;
        if (!date) {
            lacking |= trait::pattern(i);
            continue;
        }
        clocks_ |= 1U << date->clock;
        lacking |= trait::zoned | unless(date->clock == 0, trait::dateOnly) |
                   unless(date->midnight, trait::midnight) |
                   unless(date->dayEqualsMonth, trait::dayEqualsMonth);
    }
    return lacking;
}

void Profile::merge(const Profile& other) {
    broken_ |= other.broken_;
    origins_ |= other.origins_;
    clocks_ |= other.clocks_;
    widen(point_, other.point_);
    widen(comma_, other.comma_);
}

}  // namespace reckoner::source
