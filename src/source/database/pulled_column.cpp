#include "source/database/pulled_column.h"

#include "base/text.h"
#include "duck/types.h"
#include "source/typing/conversion.h"

namespace reckoner::source::db {
namespace {

template <typename Integer>
std::optional<Int128> integerOf(std::string_view text) {
    Integer value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional<Int128>(value) : std::nullopt;
}

std::optional<Int128> numberOf(std::string_view text, const Column& column) {
    switch (column.kind) {
        case Kind::Integer:
            return column.isUnsigned ? integerOf<uint64_t>(text) : integerOf<int64_t>(text);
        case Kind::Double:
            return parseDouble(text).transform(numberOfDouble);
        case Kind::Boolean:
            return text == "t" ? 1 : 0;
        default:
            return momentOf(text, column);
    }
}

}  // namespace

PulledColumn::PulledColumn(const Column& declared) : declared_(declared) {
    if (declared.isArray || declared.kind == Kind::Decimal || declared.kind == Kind::Time) {
        survey_.emplace(declared);
    } else if (declared.isUnsigned) {
        storedType_ = duck::typeOf("UBIGINT");
    } else if (declared.kind != Kind::Json) {
        storedType_ = Type::of(declared.kind);
    }
}

bool PulledColumn::add(std::optional<std::string_view> text) {
    if (!text) {
        addNull();
        return true;
    }
    return storedType_.holdsBytes() ? addBytes(*text) : addNumber(*text);
}

void PulledColumn::addNull() {
    nulls_.push_back(1);
    storedType_.holdsBytes() ? ends_.push_back(bytes_.size()) : numbers_.push_back(0);
}

bool PulledColumn::addBytes(std::string_view text) {
    if (storedType_.kind != Kind::Binary && !isUtf8(text)) {
        return false;
    }
    if (survey_) {
        survey_->note(text);
    }
    bytes_ += text;
    ends_.push_back(bytes_.size());
    nulls_.push_back(0);
    return true;
}

bool PulledColumn::addNumber(std::string_view text) {
    if (const auto number = numberOf(text, declared_)) {
        numbers_.push_back(*number);
        nulls_.push_back(0);
        return true;
    }
    const Kind kind = declared_.kind;
    if ((kind != Kind::Date && kind != Kind::Timestamp && kind != Kind::TimestampTz) || parseMoment(text)) {
        return false;
    }
    ++invalidDates_;
    addNull();
    return true;
}

void PulledColumn::moveInto(Vector& values) {
    values.type = storedType_;
    values.nulls.swap(nulls_);
    values.numbers.swap(numbers_);
    handedOver_.swap(bytes_);
    values.bytes.clear();
    for (size_t start = 0; const size_t end : ends_) {
        values.bytes.push_back(std::string_view(handedOver_).substr(start, end - start));
        start = end;
    }
    nulls_.clear();
    numbers_.clear();
    bytes_.clear();
    ends_.clear();
}

StoredColumn PulledColumn::settled(const std::string& storedName) const {
    if (survey_) {
        return {.name = declared_.name, .sql = survey_->sql(storedName), .engineType = survey_->engineType()};
    }
    const bool needsCast = declared_.isUnsigned || declared_.kind == Kind::Json;
    const std::string engineType =
        declared_.isUnsigned ? "UBIGINT" : duck::engineTypeOf(Type::of(declared_.kind));
    return {.name = declared_.name,
            .sql = needsCast ? castSql(storedName, engineType) : storedName,
            .engineType = engineType};
}

}  // namespace reckoner::source::db
