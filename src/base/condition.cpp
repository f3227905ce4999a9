#include "base/condition.h"

#include <algorithm>

namespace reckoner {

NumberSet numberSet(std::vector<NumberRange> ranges) {
    std::erase_if(ranges, [](const NumberRange& range) { return range.low > range.high; });
    std::ranges::sort(ranges, {}, &NumberRange::low);
    size_t kept = 0;
    for (const NumberRange& range : ranges) {
        NumberRange* last = kept == 0 ? nullptr : &ranges[kept - 1];
        if (last != nullptr && (last->high == maxNumber || range.low <= last->high + 1)) {
            last->high = std::max(last->high, range.high);
        } else {
            ranges[kept++] = range;
        }
    }
    ranges.resize(kept);
    return {.ranges = std::move(ranges)};
}

NumberSet complement(const NumberSet& set) {
    NumberSet gaps;
    Int128 next = minNumber;
    for (const NumberRange& range : set.ranges) {
        if (range.low > next) {
            gaps.ranges.push_back({.low = next, .high = range.low - 1});
        }
        if (range.high == maxNumber) {
            return gaps;
        }
        next = range.high + 1;
    }
    gaps.ranges.push_back({.low = next});
    return gaps;
}

}  // namespace reckoner
