#include "source/files/bounds.h"

#include <algorithm>

namespace reckoner::source {
namespace {

/// How an extent lies towards a set of values. Where that is not known, it meets it and is not within it.
struct Overlap {
    bool meets = true;
    bool within = false;
};

Overlap overlapOf(const Extent<Int128>& extent, const NumberSet& set) {
    const auto first = std::ranges::lower_bound(set.ranges, extent.low, {}, &NumberRange::high);
    const bool meets = first != set.ranges.end() && first->low <= extent.high;
    return {.meets = meets, .within = meets && first->low <= extent.low && extent.high <= first->high};
}

Overlap overlapOf(const Extent<std::string>& extent, const TextSet& set) {
    const bool meets = std::ranges::any_of(
        set.values, [&](const std::string& value) { return extent.low <= value && value <= extent.high; });
    return {.meets = meets, .within = meets && extent.low == extent.high};
}

Overlap overlapOf(const Extent<std::string>& extent, const TextRange& range) {
    const auto passesLow = [&](const std::string& text) {
        return !range.low || (range.low->included ? text >= range.low->text : text > range.low->text);
    };
    const auto passesHigh = [&](const std::string& text) {
        return !range.high || (range.high->included ? text <= range.high->text : text < range.high->text);
    };
    return {.meets = passesLow(extent.high) && passesHigh(extent.low),
            .within = passesLow(extent.low) && passesHigh(extent.high)};
}

Overlap overlapOf(const Extent<std::string>& /*extent*/, const NumberSet& set) {
    return {.meets = !set.ranges.empty()};
}

Overlap overlapOf(const auto& /*extent*/, const auto& /*values*/) {
    return {};
}

template <typename Value>
void coverExtent(std::optional<Extent<Value>>& extent, const std::optional<Extent<Value>>& other) {
    if (extent && other) {
        extent->cover(*other);
    } else if (other) {
        extent = other;
    }
}

}  // namespace

bool Bounds::mayMatch(const Condition& condition) const {
    const auto passes = [&](const auto& extent) {
        const Overlap overlap =
            std::visit([&](const auto& values) { return overlapOf(extent, values); }, condition.values);
        return condition.negated ? !overlap.within : overlap.meets;
    };
    return (mayHaveNulls && condition.matchesNull) || (numbers && passes(*numbers)) ||
           (texts && passes(*texts));
}

void Bounds::cover(const Bounds& other) {
    mayHaveNulls |= other.mayHaveNulls;
    coverExtent(numbers, other.numbers);
    coverExtent(texts, other.texts);
}

}  // namespace reckoner::source
