#pragma once

#include <span>

#include "base/condition.h"
#include "base/time.h"
#include "base/type.h"

namespace reckoner::semantic {

/// A written value, read as a column's type. A bare date on a timestamp is the whole day: its `ceiling`
/// is the day's first moment and its `floor` the last, which gives every operator its meaning.
using Operand = std::variant<Placement, std::string>;

/// Nothing if the text is not a value of the type. Never rounds.
std::optional<Operand> readOperand(std::string_view text, const Type& type, const TimeZone& zone);

/// How a value of the type is written, for messages: "a date such as 2025-01-31".
std::string_view exampleOf(const Type& type);

struct Limit {
    Operand operand;
    bool included = true;
};

Condition equalToAny(std::vector<Operand> operands);
/// A missing limit is open.
Condition between(const std::optional<Limit>& low, const std::optional<Limit>& high);

}  // namespace reckoner::semantic
