#include "segment/row_sorter.h"

#include <algorithm>

namespace reckoner::segment {

RowSorter::RowSorter(const Store& store, std::span<const SortKey> requested) : store_(store) {
    const auto addNew = [&](std::span<const SortKey> keys) {
        for (const SortKey& key : keys) {
            if (!std::ranges::contains(keys_, key.column, &SortKey::column)) {
                keys_.push_back(key);
            }
        }
    };
    const std::vector<SortKey>& stored = store.schema().order;
    addNew(requested);
    const bool asStored = std::ranges::mismatch(keys_, stored).in1 == keys_.end();
    requested_ = asStored ? 0 : keys_.size();
    addNew(stored);
}

void RowSorter::arrange(std::span<RowRef> rows, size_t level, Window window) const {
    if (rows.size() < 2 || window.size() == 0) {
        return;
    }
    const bool inOneSegment =
        std::ranges::all_of(rows, [&](RowRef ref) { return ref.segment == rows[0].segment; });
    if (storedOrderServes(level, inOneSegment)) {
        std::ranges::sort(rows);
    } else if (store_.schema().columns[keys_[level].column].type.holdsBytes()) {
        arrangeBy<std::string_view>(rows, level, window);
    } else {
        arrangeBy<Int128>(rows, level, window);
    }
}

template <typename Value>
void RowSorter::arrangeBy(std::span<RowRef> rows, size_t level, Window window) const {
    struct Entry {
        Value value;
        RowRef ref;
    };
    std::vector<Entry> entries;
    entries.reserve(rows.size());
    std::vector<RowRef> nulls;
    store_.readColumn<Value>(keys_[level].column, rows, [&](size_t i, const Value& value, bool present) {
        present ? entries.push_back({.value = value, .ref = rows[i]}) : nulls.push_back(rows[i]);
    });
    std::ranges::copy(nulls, rows.last(nulls.size()).begin());
    arrange(rows.last(nulls.size()), level + 1, window.on(entries.size(), nulls.size()));

    const Window wanted = window.on(0, entries.size());
    if (wanted.size() == 0) {
        return;
    }
    const auto before = [descending = keys_[level].descending](const Entry& left, const Entry& right) {
        return descending ? right.value < left.value : left.value < right.value;
    };
    // Sort only the window, widened to the rows that tie with its ends.
    auto first = entries.begin() + static_cast<ptrdiff_t>(wanted.from);
    auto end = entries.begin() + static_cast<ptrdiff_t>(wanted.to);
    if (first != entries.begin()) {
        std::nth_element(entries.begin(), first, entries.end(), before);
        first = std::partition(entries.begin(), first,
                               [&, edge = *first](const Entry& e) { return before(e, edge); });
    }
    if (end != entries.end()) {
        std::nth_element(first, end - 1, entries.end(), before);
        end = std::partition(end, entries.end(),
                             [&, edge = *(end - 1)](const Entry& e) { return !before(edge, e); });
    }
    std::sort(first, end, before);

    while (first != end) {
        const auto tieEnd =
            std::find_if(first, end, [&](const Entry& entry) { return entry.value != first->value; });
        const auto start = static_cast<size_t>(first - entries.begin());
        const auto tied = rows.subspan(start, static_cast<size_t>(tieEnd - first));
        std::ranges::transform(first, tieEnd, tied.begin(), &Entry::ref);
        arrange(tied, level + 1, window.on(start, tied.size()));
        first = tieEnd;
    }
}

}  // namespace reckoner::segment
