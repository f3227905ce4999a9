#pragma once

#include "base/json.h"
#include "source/database/session.h"

namespace reckoner::source::db {

/// A value of a date or timestamp column as its number. Nothing if it is no date, or is too far off.
std::optional<Int128> momentOf(std::string_view text, const Column& column);

/// Finds the type that holds exactly all the values of a decimal, time or array column. What no type
/// holds stays text: NaN, 39 digits, 25:00:00.
class Survey {
public:
    explicit Survey(Column column) : column_(std::move(column)), writtenScale_(std::max(column_.scale, 0)) {}

    void note(std::string_view text);

    [[nodiscard]] bool allFit() const;
    [[nodiscard]] std::string engineType() const;
    /// The value of `engineType`, from the text that `stored` gives.
    [[nodiscard]] std::string sql(const std::string& stored) const;

private:
    void noteArray(const Json& items);
    void noteValue(std::string_view text);
    void noteDecimal(std::string_view text);
    [[nodiscard]] Type decimalType() const;

    Column column_;
    bool hasMisfit_ = false;
    bool hasNesting_ = false;
    // The most digits before the point, after it, and after it but for trailing zeros.
    int wholeDigits_ = 0;
    int writtenScale_;
    int neededScale_ = 0;
};

}  // namespace reckoner::source::db
