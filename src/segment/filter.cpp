#include "segment/filter.h"

#include <algorithm>
#include <ranges>

#include "base/cancellation.h"
#include "segment/row_index.h"

namespace reckoner::segment {
namespace {

Mask intersection(const Mask& left, const Mask& right) {
    Mask both;
    std::ranges::transform(left.words, right.words, both.words.begin(), std::bit_and());
    return both;
}

/// Applies one condition to candidates, segment by segment.
class ColumnScan {
public:
    ColumnScan(const Selection& candidates, const Condition& condition)
        : candidates_(candidates), condition_(condition), kept_(Selection::within(candidates)) {}

    void scan(const Segment& segment, const Column& column, std::span<const SelectedBlock> blocks) {
        const auto* range = std::get_if<TextRange>(&condition_.values);
        if (range != nullptr && !condition_.negated && !condition_.matchesNull &&
            column.header().sorted != Direction::Unsorted) {
            keepSortedText(segment, column, *range, blocks);
        } else {
            keepCodes(column, blocks);
        }
    }

    Selection finish() { return std::move(kept_); }

private:
    /// The condition as numbers or ids, worked out once for the segments that share a dictionary.
    const IdSet& valuesFor(const Dictionary* dictionary) {
        if (!values_ || dictionary != valuesDictionary_) {
            valuesDictionary_ = dictionary;
            if (dictionary != nullptr) {
                values_ = dictionary->idsMatching(condition_);
            } else {
                const auto& numbers = std::get<NumberSet>(condition_.values);
                values_ = condition_.negated ? complement(numbers) : numbers;
            }
        }
        return *values_;
    }

    void keepCodes(const Column& column, std::span<const SelectedBlock> blocks) {
        CodeSet codes(column, valuesFor(column.dictionary()), condition_.matchesNull);
        const uint64_t entriesWorthABlock = codes.scansSlowly() ? rowsPerBlock / 4 : rowsPerBlock / 64;
        const bool wantsNulls = condition_.matchesNull && column.header().nulls > 0;
        const bool indexed =
            !wantsNulls && hits_.find(column, codes.ranges(), blocks.size() * entriesWorthABlock);
        Mask scratch;
        Mask passed;
        for (const SelectedBlock& block : blocks) {
            if (indexed) {
                if (const Mask* hits = hits_.inBlock(block.block)) {
                    const Mask listed = intersection(*hits, candidates_.maskOf(block, scratch));
                    const bool exact = column.header().indexDroppedBits == 0;
                    if (!exact) {
                        codes.keep(block.block, listed, passed);
                    }
                    kept_.addSubset(block, exact ? listed : passed);
                }
            } else if (const Verdict verdict = codes.judge(block.block); verdict == Verdict::EveryRow) {
                kept_.copy(candidates_, block);
            } else if (verdict == Verdict::SomeRows) {
                codes.keep(block.block, candidates_.maskOf(block, scratch), passed);
                kept_.addSubset(block, passed);
            }
        }
    }

    /// Shared ids are not in the order of their text, so block bounds cannot find a range of it.
    void keepSortedText(const Segment& segment, const Column& column, const TextRange& range,
                        std::span<const SelectedBlock> blocks) {
        const bool ascending = column.header().sorted == Direction::Ascending;
        const uint32_t values = segment.rows() - column.header().nulls;
        const auto rowsBefore = [&](const TextBound& bound, bool orEqual) {
            const auto rows = std::views::iota(0U, values);
            const auto end = std::ranges::partition_point(rows, [&](uint32_t row) {
                std::string_view text;
                column.read(row, text);
                const auto order = text <=> bound.text;
                return order == 0 ? orEqual : (order < 0) == ascending;
            });
            return static_cast<uint32_t>(end - rows.begin());
        };
        const auto& opening = ascending ? range.low : range.high;
        const auto& closing = ascending ? range.high : range.low;
        const uint32_t first = opening ? rowsBefore(*opening, !opening->included) : 0;
        const uint32_t end = closing ? rowsBefore(*closing, closing->included) : values;

        Mask scratch;
        for (const SelectedBlock& block : blocks) {
            const uint32_t start = block.block * rowsPerBlock;
            const uint32_t stop = start + segment.rowsIn(block.block);
            if (first <= start && stop <= end) {
                kept_.copy(candidates_, block);
            } else if (first < stop && start < end) {
                const Mask inRange = maskOfRows(std::max(first, start) - start, end - start);
                kept_.addSubset(block, intersection(inRange, candidates_.maskOf(block, scratch)));
            }
        }
    }

    const Selection& candidates_;
    const Condition& condition_;
    Selection kept_;
    std::optional<IdSet> values_;
    const Dictionary* valuesDictionary_ = nullptr;
    IndexHits hits_;
};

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

Selection keepMatching(const Store& store, const Selection& candidates, size_t column,
                       const Condition& condition) {
    ColumnScan scan(candidates, condition);
    for (auto rest = candidates.blocks(); !rest.empty();) {
        const uint32_t index = rest.front().segment;
        const auto count = static_cast<size_t>(
            std::ranges::upper_bound(rest, index, {}, &SelectedBlock::segment) - rest.begin());
        const Segment& segment = store.segments()[index];
        scan.scan(segment, segment.column(column), rest.first(count));
        rest = rest.subspan(count);
    }
    return scan.finish();
}

Selection select(const Store& store, const Filter& filter, const std::stop_token& stop) {
    return store.rows() == 0 ? Selection() : keepPassing(store, Selection::everything(store), filter, stop);
}

}  // namespace reckoner::segment
