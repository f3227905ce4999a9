#pragma once

#include <vector>

#include "base/condition.h"
#include "base/type.h"

namespace reckoner::segment {

struct ColumnSpec {
    Type type;
    /// Whether conditions will test it, which earns it an index and a copy with folded case.
    bool filtered = false;
    /// Whether groups will use it, which keeps its text in the shared dictionary even if it is nearly unique.
    bool grouped = false;
    /// Whether most requests ask for just a few of its values, which earns it an index sooner.
    bool lookedUp = false;

    [[nodiscard]] bool isSearchable() const {
        return filtered && type.holdsBytes() && type.kind != Kind::Binary;
    }
};

struct Schema {
    std::vector<ColumnSpec> columns;
    /// The order of the rows in each segment. Rows that tie on it count as identical. Only a rollup
    /// without keys has none.
    std::vector<SortKey> order;
};

}  // namespace reckoner::segment
