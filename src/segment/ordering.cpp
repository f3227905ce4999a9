#include "segment/ordering.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "base/cancellation.h"
#include "segment/column_scan.h"
#include "segment/row_sorter.h"

namespace reckoner::segment {
namespace {

/// The ends of a stretch of values, in the order being served. A missing end is open.
template <typename Value>
struct Stretch {
    std::optional<Value> first;
    std::optional<Value> last;
    bool endsIncluded = true;
};

Condition ascendingCondition(const Stretch<Int128>& stretch) {
    if (!stretch.endsIncluded && (stretch.first == maxNumber || stretch.last == minNumber)) {
        return {};
    }
    const int inset = stretch.endsIncluded ? 0 : 1;
    return {.values = numberSet({{.low = stretch.first ? *stretch.first + inset : minNumber,
                                  .high = stretch.last ? *stretch.last - inset : maxNumber}})};
}

Condition ascendingCondition(const Stretch<std::string_view>& stretch) {
    const auto bound = [&](std::string_view text) {
        return TextBound{.text = std::string(text), .included = stretch.endsIncluded};
    };
    return {.values =
                TextRange{.low = stretch.first.transform(bound), .high = stretch.last.transform(bound)}};
}

/// Two sampled values that very likely enclose the window. When they would enclose most rows, as for an
/// export or a column of few values, it is one value from the window's middle.
template <typename Value>
Stretch<Value> bracket(std::span<const Value> sorted, uint64_t rows, Window window) {
    const auto size = static_cast<double>(sorted.size());
    const auto placeOf = [&](uint64_t position, double deviations) {
        const double share = static_cast<double>(position) / static_cast<double>(rows);
        return static_cast<ptrdiff_t>(
            std::floor((share * size) + (deviations * (std::sqrt(size * share * (1 - share)) + 1))));
    };
    constexpr double deviations = 2.2;
    ptrdiff_t first = placeOf(window.from, -deviations);
    ptrdiff_t last = placeOf(window.to, deviations);
    Stretch<Value> stretch;
    if (first >= 0) {
        stretch.first = sorted[first];
        first = std::ranges::find(sorted, *stretch.first) - sorted.begin();
    }
    if (last < std::ssize(sorted)) {
        stretch.last = sorted[last];
        last = std::find_if(sorted.begin() + last, sorted.end(),
                            [&](const Value& v) { return v != *stretch.last; }) -
               sorted.begin();
    }
    if (2 * (last - first) < std::ssize(sorted)) {
        return stretch;
    }
    const Value middle =
        sorted[std::min(placeOf(std::midpoint(window.from, window.to), 0), std::ssize(sorted) - 1)];
    return {.first = middle, .last = middle};
}

class OrderedVisit {
public:
    // NOLINTNEXTLINE(bugprone-random-generator-seed): a request should cost the same each time
    OrderedVisit(const Store& store, std::span<const SortKey> keys, const RowSink& sink,
                 const std::stop_token& stop)
        : store_(store), sorter_(store, keys), sink_(sink), stop_(stop) {}

    /// The rows tie on the keys before `level`.
    void visit(const Selection& rows, size_t level, Window window) {
        if (window.size() == 0 || visitedDirectly(rows, level, window)) {
            return;
        }
        const size_t column = sorter_.key(level).column;
        const Selection nulls =
            store_.hasNulls(column) ? keepMatching(store_, rows, column, Condition::isNull()) : Selection();
        const uint64_t values = rows.rows() - nulls.rows();
        if (nulls.rows() == 0) {
            visitValues(rows, level, window);
        } else if (window.from < values) {
            visitValues(rows.without(nulls), level, window.on(0, values));
        }
        visit(nulls, level + 1, window.on(values, nulls.rows()));
    }

private:
    /// Then another round costs less than a large sample or a sort.
    [[nodiscard]] bool scansByBounds(const SortKey& key) const {
        return key.column == store_.schema().order.front().column;
    }

    bool visitedDirectly(const Selection& rows, size_t level, Window window) {
        throwIfStopped(stop_);
        if (sorter_.storedOrderServes(level, rows.blocks().front().segment == rows.blocks().back().segment)) {
            rows.forEach(window.from, window.to, sink_);
            return true;
        }
        const uint64_t alwaysSorted = scansByBounds(sorter_.key(level)) ? 1000 : 6000;
        constexpr uint64_t mostSorted = 1 << 18;
        if (rows.rows() > std::clamp(4 * window.size(), alwaysSorted, mostSorted)) {
            return false;
        }
        std::vector<RowRef> refs;
        refs.reserve(rows.rows());
        rows.forEach(0, rows.rows(), [&](std::span<const RowRef> more) { refs.append_range(more); });
        sorter_.arrange(refs, level, window);
        for (uint64_t at = window.from; at < window.to; at += rowsPerBlock) {
            sink_(std::span(refs).subspan(at, std::min<uint64_t>(rowsPerBlock, window.to - at)));
        }
        return true;
    }

    /// As `visit`, for rows that have no null in the key at `level`.
    void visitValues(const Selection& rows, size_t level, Window window) {
        if (window.size() == 0 || visitedDirectly(rows, level, window)) {
            return;
        }
        if (store_.schema().columns[sorter_.key(level).column].type.holdsBytes()) {
            narrow<std::string_view>(rows, level, window);
        } else {
            narrow<Int128>(rows, level, window);
        }
    }

    template <typename Value>
    void narrow(const Selection& rows, size_t level, Window window) {
        const SortKey& key = sorter_.key(level);
        const auto keep = [&](Stretch<Value> stretch) {
            if (key.descending) {
                std::swap(stretch.first, stretch.last);
            }
            return keepMatching(store_, rows, key.column, ascendingCondition(stretch));
        };
        const Stretch<Value> pivots = bracket<Value>(sortedSample<Value>(rows, key), rows.rows(), window);

        uint64_t passed = 0;
        const auto visitNext = [&](const Selection& piece, bool allTied) {
            const Window part = window.on(passed, piece.rows());
            allTied ? visit(piece, level + 1, part) : visitValues(piece, level, part);
            passed += piece.rows();
        };
        if (pivots.first) {
            visitNext(keep({.last = pivots.first, .endsIncluded = false}), false);
        }
        if (passed < window.to) {
            visitNext(keep(pivots), pivots.first == pivots.last);
        }
        if (passed < window.to) {
            visitNext(keep({.first = pivots.last, .endsIncluded = false}), false);
        }
    }

    template <typename Value>
    std::vector<Value> sortedSample(const Selection& rows, const SortKey& key) {
        const auto size = std::clamp<uint64_t>(static_cast<uint64_t>(2 * std::sqrt(rows.rows())), 256,
                                               scansByBounds(key) ? 256 : 1536);
        std::vector<uint64_t> positions(size);
        for (uint64_t i = 0; i < size; ++i) {
            positions[i] = (i * rows.rows() / size) + (random_() % (rows.rows() / size));
        }
        std::vector<Value> sample(size);
        store_.readColumn<Value>(key.column, rows.rowsAt(positions),
                                 [&](size_t i, const Value& value, bool /*present*/) { sample[i] = value; });
        std::ranges::sort(sample);
        if (key.descending) {
            std::ranges::reverse(sample);
        }
        return sample;
    }

    const Store& store_;
    RowSorter sorter_;
    const RowSink& sink_;
    const std::stop_token& stop_;
    std::minstd_rand random_;
};

}  // namespace

void visitInOrder(const Store& store, const Selection& selection, std::span<const SortKey> keys,
                  uint64_t from, uint64_t to, const RowSink& sink, const std::stop_token& stop) {
    OrderedVisit(store, keys, sink, stop)
        .visit(selection, 0, Window{.from = from, .to = to}.on(0, selection.rows()));
}

}  // namespace reckoner::segment
