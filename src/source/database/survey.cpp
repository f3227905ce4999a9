#include "source/database/survey.h"

#include "base/text.h"
#include "duck/types.h"
#include "source/typing/conversion.h"

namespace reckoner::source::db {
namespace {

constexpr int mostDecimalDigits = 38;

bool isTimeOfDay(std::string_view text) {
    const auto time = parseTimeOfDay(text);
    return time &&
           (time->seconds < secondsPerDay || time->fraction.find_first_not_of('0') == std::string_view::npos);
}

}  // namespace

std::optional<Int128> momentOf(std::string_view text, const Column& column) {
    if (text.ends_with("infinity")) {
        const int64_t infinite = column.kind == Kind::Date ? infiniteDate : infiniteTimestamp;
        return text.starts_with('-') ? -infinite : infinite;
    }
    const auto moment = parseMoment(text);
    if (!moment) {
        return std::nullopt;
    }
    if (column.kind == Kind::Date) {
        return floorDivide(moment->seconds, secondsPerDay);
    }
    Int128 micros = moment->seconds - moment->offsetSeconds.value_or(column.utcOffset);
    for (size_t digit = 0; digit < 6; ++digit) {
        micros = (micros * 10) + (digit < moment->fraction.size() ? moment->fraction[digit] - '0' : 0);
    }
    return micros > -infiniteTimestamp && micros < infiniteTimestamp ? std::optional(micros) : std::nullopt;
}

void Survey::note(std::string_view text) {
    column_.isArray ? noteArray(Json::parse(text)) : noteValue(text);
}

void Survey::noteArray(const Json& items) {
    for (const Json& item : items) {
        hasNesting_ |= item.is_array();
        if (item.is_string()) {
            noteValue(item.get_ref<const std::string&>());
        }
    }
}

void Survey::noteValue(std::string_view text) {
    switch (column_.kind) {
        case Kind::Decimal:
            noteDecimal(text);
            break;
        case Kind::Time:
            hasMisfit_ |= !isTimeOfDay(text);
            break;
        case Kind::Date:
        case Kind::Timestamp:
        case Kind::TimestampTz:
            hasMisfit_ |= !momentOf(text, column_);
            break;
        default:
            break;
    }
}

void Survey::noteDecimal(std::string_view text) {
    text.remove_prefix(text.starts_with('-') ? 1 : 0);
    const std::string_view whole = text.substr(0, text.find('.'));
    const std::string_view fraction = text.substr(std::min(text.size(), whole.size() + 1));
    hasMisfit_ |= !isDigits(whole);
    const size_t leadingZeros = std::min(whole.size(), whole.find_first_not_of('0'));
    wholeDigits_ = std::max(wholeDigits_, static_cast<int>(whole.size() - leadingZeros));
    writtenScale_ = std::max(writtenScale_, static_cast<int>(fraction.size()));
    neededScale_ = std::max(neededScale_, static_cast<int>(fraction.find_last_not_of('0') + 1));
}

bool Survey::allFit() const {
    return !hasMisfit_ && wholeDigits_ + neededScale_ <= mostDecimalDigits;
}

Type Survey::decimalType() const {
    const int precision = column_.precision;
    if (precision > 0 && precision <= mostDecimalDigits && writtenScale_ == column_.scale &&
        wholeDigits_ + column_.scale <= precision) {
        return Type::decimal(precision, column_.scale);
    }
    // Half the digits are enough for trailing zeros, and the type then stays as it is while values grow.
    const int shownScale = std::min({writtenScale_, mostDecimalDigits / 2, mostDecimalDigits - wholeDigits_});
    return Type::decimal(mostDecimalDigits, std::max(neededScale_, shownScale));
}

std::string Survey::engineType() const {
    if (hasNesting_) {
        return "JSON";
    }
    const Kind kind = allFit() ? column_.kind : Kind::String;
    const Type type = kind == Kind::Decimal ? decimalType() : Type::of(kind);
    return duck::engineTypeOf(column_.isArray ? Type::listOf(type) : type);
}

std::string Survey::sql(const std::string& stored) const {
    const bool isList = column_.isArray && !hasNesting_;
    return castSql(isList ? std::format(R"(from_json({}, '["VARCHAR"]'))", stored) : stored, engineType());
}

}  // namespace reckoner::source::db
