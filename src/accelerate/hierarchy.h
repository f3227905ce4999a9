#pragma once

#include "base/table.h"
#include "segment/store.h"

namespace reckoner::accelerate {

/// A column beside those of fewer values that seem to follow from it, as a region does from a branch.
struct Hierarchy {
    /// The column itself, then the others, from the fewest values.
    std::vector<size_t> columns;
    /// Every combination of their values that any row has. Its bytes last as long as the store.
    Table combinations;
};

/// Empty if there are no such columns, or too many combinations. It may scan the store once.
Hierarchy findHierarchy(const segment::Store& store, size_t column);

}  // namespace reckoner::accelerate
