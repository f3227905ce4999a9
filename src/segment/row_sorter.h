#pragma once

#include "segment/store.h"

namespace reckoner::segment {

/// Positions `from` to `to` - 1 of some rows.
struct Window {
    uint64_t from;
    uint64_t to;

    /// The part that falls on `count` rows starting at `start`, counted from there.
    [[nodiscard]] Window on(uint64_t start, uint64_t count) const {
        return {.from = std::clamp(from, start, start + count) - start,
                .to = std::clamp(to, start, start + count) - start};
    }
    [[nodiscard]] uint64_t size() const { return to - from; }
};

/// A request's sort keys followed by the store's own, and the means to sort a few rows by them.
class RowSorter {
public:
    RowSorter(const Store& store, std::span<const SortKey> requested);

    [[nodiscard]] const SortKey& key(size_t level) const { return keys_[level]; }

    /// Whether rows that tie on the keys before `level` are in the right order as they are stored.
    [[nodiscard]] bool storedOrderServes(size_t level, bool inOneSegment) const {
        return level == keys_.size() || (level >= requested_ && (inOneSegment || store_.isSequential()));
    }

    /// Puts the right rows in the window. The rows tie on the keys before `level`.
    void arrange(std::span<RowRef> rows, size_t level, Window window) const;

private:
    template <typename Value>
    void arrangeBy(std::span<RowRef> rows, size_t level, Window window) const;

    const Store& store_;
    std::vector<SortKey> keys_;
    size_t requested_ = 0;
};

}  // namespace reckoner::segment
