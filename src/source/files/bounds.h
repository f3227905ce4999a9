#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "base/condition.h"

namespace reckoner::source {

template <typename Value>
struct Extent {
    Value low{};
    Value high{};

    void cover(const Extent& other) {
        low = std::min(low, other.low);
        high = std::max(high, other.high);
    }
    auto members(this auto& self) { return std::tie(self.low, self.high); }
};

/// What is certain about one column's values in one file, in the terms of Type. The ends need not be
/// values. With neither extent, there are only nulls.
struct Bounds {
    bool mayHaveNulls = true;
    std::optional<Extent<Int128>> numbers;
    std::optional<Extent<std::string>> texts;

    /// False only if no value within them passes.
    [[nodiscard]] bool mayMatch(const Condition& condition) const;
    /// Widens these to hold the other's values too.
    void cover(const Bounds& other);

    auto members(this auto& self) { return std::tie(self.mayHaveNulls, self.numbers, self.texts); }
};

}  // namespace reckoner::source
