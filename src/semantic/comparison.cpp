#include "semantic/comparison.h"

#include "base/text.h"
#include "base/value_text.h"

namespace reckoner::semantic {
namespace {

Placement exactly(Int128 number) {
    return {.floor = number, .ceiling = number};
}

Placement placeSeconds(int64_t seconds, std::string_view fraction, int scale) {
    const Placement within = *placeDecimal("0." + std::string(fraction), scale);
    const Int128 whole = seconds * powerOfTen(scale);
    return {.floor = whole + within.floor, .ceiling = whole + within.ceiling};
}

std::optional<Placement> placeMoment(std::string_view text, const Type& type, const TimeZone& zone) {
    if (text == "infinity" || text == "-infinity") {
        const Int128 infinity = type.kind == Kind::Date ? infiniteDate : infiniteTimestamp;
        return exactly(text == "infinity" ? infinity : -infinity);
    }
    constexpr size_t digitsOfBasicDate = 8;  // 20250131, as warehouses keep dates
    const bool isBasic = text.size() == digitsOfBasicDate && isDigits(text);
    const auto moment =
        isBasic ? parseMoment(std::format("{}-{}-{}", text.substr(0, 4), text.substr(4, 2), text.substr(6)))
                : parseMoment(text);
    if (!moment) {
        return std::nullopt;
    }
    const auto onColumnClock = [&](int64_t seconds) {
        if (!moment->offsetSeconds) {
            return type.kind == Kind::TimestampTz ? zone.toUtc(seconds) : seconds;
        }
        const int64_t utc = seconds - *moment->offsetSeconds;
        return type.kind == Kind::TimestampTz ? utc : utc + zone.offsetAt(utc);
    };
    const Placement start = placeSeconds(onColumnClock(moment->seconds), moment->fraction, type.scale);
    if (type.kind == Kind::Date) {
        return Placement{.floor = floorDivide<Int128>(start.floor, secondsPerDay),
                         .ceiling = -floorDivide<Int128>(-start.ceiling, secondsPerDay)};
    }
    if (moment->hasTime) {
        return start;
    }
    const Int128 nextDay = onColumnClock(moment->seconds + secondsPerDay) * powerOfTen(type.scale);
    return Placement{.floor = nextDay - 1, .ceiling = start.ceiling};
}

std::optional<Placement> place(std::string_view text, const Type& type, const TimeZone& zone) {
    switch (type.kind) {
        case Kind::Integer:
        case Kind::Decimal:
            return placeDecimal(text, type.scale);
        case Kind::Double:
            return parseDouble(text).transform(numberOfDouble).transform(exactly);
        case Kind::Boolean: {
            const bool yes = equalIgnoringAsciiCase(text, "true") || text == "1";
            return yes || equalIgnoringAsciiCase(text, "false") || text == "0"
                       ? std::optional(exactly(yes ? 1 : 0))
                       : std::nullopt;
        }
        case Kind::Time:
            return parseTimeOfDay(text).transform([&](const WrittenMoment& time) {
                return placeSeconds(time.seconds, time.fraction, type.scale);
            });
        default:
            return placeMoment(text, type, zone);
    }
}

}  // namespace

std::optional<Operand> readOperand(std::string_view text, const Type& type, const TimeZone& zone) {
    if (type.kind == Kind::Binary) {
        return decodeBase64(text);
    }
    if (type.holdsBytes()) {
        return std::string(text);
    }
    return place(trim(text), type, zone);
}

std::string_view exampleOf(const Type& type) {
    switch (type.kind) {
        case Kind::Boolean:
            return "true or false";
        case Kind::Date:
            return "a date such as 2025-01-31";
        case Kind::Time:
            return "a time such as 15:00:00";
        case Kind::Timestamp:
        case Kind::TimestampTz:
            return "a date or timestamp such as 2025-01-31 or 2025-01-31T15:00:00";
        case Kind::Binary:
            return "bytes in base 64";
        default:
            return "a number such as 1234.5";
    }
}

Condition equalToAny(std::vector<Operand> operands) {
    std::vector<NumberRange> ranges;
    TextSet texts;
    for (Operand& operand : operands) {
        if (const auto* placed = std::get_if<Placement>(&operand)) {
            ranges.push_back({.low = placed->ceiling, .high = placed->floor});
        } else {
            texts.values.push_back(std::get<std::string>(std::move(operand)));
        }
    }
    return texts.values.empty() ? Condition{.values = numberSet(std::move(ranges))}
                                : Condition{.values = std::move(texts)};
}

Condition between(const std::optional<Limit>& low, const std::optional<Limit>& high) {
    if (!low && !high) {
        return Condition::isNotNull();
    }
    if (std::holds_alternative<std::string>((low ? low : high)->operand)) {
        const auto bound = [](const Limit& limit) {
            return TextBound{.text = std::get<std::string>(limit.operand), .included = limit.included};
        };
        return {.values = TextRange{.low = low.transform(bound), .high = high.transform(bound)}};
    }
    NumberRange range;
    if (low) {
        const auto& placed = std::get<Placement>(low->operand);
        range.low = low->included ? placed.ceiling : placed.floor + 1;
    }
    if (high) {
        const auto& placed = std::get<Placement>(high->operand);
        range.high = high->included ? placed.floor : placed.ceiling - 1;
    }
    return {.values = numberSet({range})};
}

}  // namespace reckoner::semantic
