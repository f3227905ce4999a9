#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/number.h"

namespace reckoner {

/// Both ends are included.
struct NumberRange {
    Int128 low = minNumber;
    Int128 high = maxNumber;

    bool operator==(const NumberRange&) const = default;
};

/// Ranges in ascending order, none empty and no two touching. `numberSet` makes them so.
struct NumberSet {
    std::vector<NumberRange> ranges;
};

NumberSet numberSet(std::vector<NumberRange> ranges);
NumberSet complement(const NumberSet& set);

struct TextSet {
    std::vector<std::string> values;
};

struct TextBound {
    std::string text;
    bool included = true;
};

/// In byte order, which for UTF-8 is code point order. A missing end is open.
struct TextRange {
    std::optional<TextBound> low;
    std::optional<TextBound> high;
};

struct TextSearch {
    /// Already `folded`.
    std::string text;
    bool atStart = false;
};

/// A test on one column, in the column's own terms (see Type). Every criterion and simple row policy is
/// resolved to this once, and snapshots and dialects both start from it, so they cannot read a value
/// differently. An empty NumberSet, which is the default, suits a column of any type.
struct Condition {
    std::variant<NumberSet, TextSet, TextRange, TextSearch> values;
    /// Matches the values that are not in `values`.
    bool negated = false;
    bool matchesNull = false;

    static Condition isNull() { return {.matchesNull = true}; }
    static Condition isNotNull() { return {.negated = true}; }
};

struct ColumnTest {
    size_t column = 0;
    Condition condition;
};

/// Nulls come last in both directions.
struct SortKey {
    size_t column = 0;
    bool descending = false;

    bool operator==(const SortKey&) const = default;
};

}  // namespace reckoner
