#include "segment/filter.h"

#include <algorithm>

#include "base/cancellation.h"
#include "segment/column_scan.h"

namespace reckoner::segment {
namespace {

/// Cheap tests go first, so that dear ones see fewer rows.
int costOf(const Store& store, const Filter& filter) {
    const auto& test = filter.test;
    if (!test) {
        return std::numeric_limits<int>::max();
    }
    const Column& column = store.segments().front().column(test->column);
    if (column.header().clustered != 0) {
        return 0;
    }
    const bool lookup = !column.indexBuckets().empty() && !test->condition.negated &&
                        !std::holds_alternative<TextRange>(test->condition.values);
    return lookup ? 1 : 1 + column.header().width;
}

Selection keepPassing(const Store& store, const Selection& candidates, const Filter& filter,
                      const std::stop_token& stop) {
    throwIfStopped(stop);
    if (const auto& test = filter.test) {
        return keepMatching(store, candidates, test->column, test->condition);
    }
    std::vector<const Filter*> parts;
    parts.reserve(filter.parts.size());
    for (const Filter& part : filter.parts) {
        parts.push_back(&part);
    }
    std::ranges::stable_sort(parts, {}, [&](const Filter* part) { return costOf(store, *part); });

    // For AND, the rows that have passed every part so far; for OR, those that have passed none.
    std::optional<Selection> open;
    for (const Filter* part : parts) {
        const Selection& current = open ? *open : candidates;
        Selection passed = keepPassing(store, current, *part, stop);
        open = filter.isOr ? current.without(passed) : std::move(passed);
    }
    if (!open) {
        return filter.isOr ? Selection() : candidates;
    }
    return filter.isOr ? candidates.without(*open) : std::move(*open);
}

}  // namespace

Selection select(const Store& store, const Filter& filter, const std::stop_token& stop) {
    return store.rows() == 0 ? Selection() : keepPassing(store, Selection::everything(store), filter, stop);
}

}  // namespace reckoner::segment
