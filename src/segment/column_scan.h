#pragma once

#include "base/condition.h"
#include "segment/selection.h"

namespace reckoner::segment {

/// The candidates whose value in the column passes the condition.
Selection keepMatching(const Store& store, const Selection& candidates, size_t column,
                       const Condition& condition);

}  // namespace reckoner::segment
