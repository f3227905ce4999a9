#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "base/condition.h"
#include "base/files.h"
#include "base/table.h"
#include "segment/selection.h"
#include "segment/store.h"

namespace reckoner::segment {

/// Something kept for each group that can be merged with its like.
struct State {
    enum class Kind : uint8_t {
        /// Of the values that are not null; with no column, of the rows.
        Count,
        /// Exact, or compensated for doubles. Like Min and Max, it is of numbers, and null if there are none.
        Sum,
        Min,
        Max,
        /// The set of a text column's ids. The store must `sharesDictionary` for it.
        Members,
    };

    Kind kind = Kind::Count;
    std::optional<size_t> column;

    auto operator<=>(const State&) const = default;
};

/// As plan::GroupKey. With neither `periodOf` nor `windows`, it gives the value itself.
struct GroupKey {
    size_t column = 0;
    std::function<NumberRange(Int128)> periodOf;
    const std::vector<NumberRange>* windows = nullptr;
};

/// Groups of a snapshot's rows, stored as segments: a column for each key, then one for each state. Text keys
/// and members use the snapshot's dictionaries. A group may be in many segments.
struct RollupLayout {
    /// The snapshot's columns, each at most once.
    std::vector<size_t> keys;
    std::vector<State> states;

    auto operator<=>(const RollupLayout&) const = default;
};

/// Some rows of a snapshot, or of one of its rollups.
struct GroupSource {
    const Store* store = nullptr;
    const Selection* rows = nullptr;
    /// Null for the snapshot. It has every key and state that is asked for.
    const RollupLayout* layout = nullptr;
};

/// One column of a result.
struct Reading {
    /// Members gives how many there are.
    State state;
    /// For Members: gives instead the sum of these numbers, by id, or null if it has none.
    const Vector* memberValues = nullptr;
};

/// The keys and readings of each group that has a row in any of the sources, in no order. Columns are named
/// as in `snapshot`, whose bytes the result points to. Throws Fault::TooLarge beyond `mostGroups`, and
/// Fault::InvalidData if a sum overflows. A sum of integers or decimals has 38 digits. At most one key has
/// windows.
Table groupRows(const Store& snapshot, std::span<const GroupSource> sources, std::span<const GroupKey> keys,
                std::span<const Reading> readings, size_t mostGroups, const std::stop_token& stop);

/// Groups one source into new files in the folder, and gives their names; nothing if there are more than
/// `mostGroups`. `keys` are those of the layout, without windows, and the snapshot shares their dictionaries.
/// Rows are sorted by the keys, starting with those whose columns are `leading`, which are `lookedUp` too.
std::optional<std::vector<std::string>> writeRollup(const Store& snapshot, const GroupSource& source,
                                                    std::span<const GroupKey> keys,
                                                    std::span<const State> states, size_t mostGroups,
                                                    const fs::path& folder, const std::stop_token& stop,
                                                    std::span<const size_t> leading = {});

/// Such files as one table, on which `select` works. They may have been written for an earlier version of the
/// snapshot, from segments that it still has.
Store openRollup(const Store& snapshot, const RollupLayout& layout,
                 std::span<const std::shared_ptr<const StoredFile>> files);

}  // namespace reckoner::segment
