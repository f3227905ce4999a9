#pragma once

#include "segment/grouping.h"
#include "segment/naive.h"

namespace reckoner::segment {

constexpr size_t noGroupLimit = 5'000'000;

inline GroupKey periodKey(size_t column, Int128 length) {
    return {.column = column, .periodOf = [length](Int128 value) {
                const Int128 start = floorDivide(value, length) * length;
                return NumberRange{.low = start, .high = start + length - 1};
            }};
}

inline std::vector<Row> sortedRows(const Table& table) {
    std::vector<Row> rows = plainRows(table);
    std::ranges::sort(rows);
    return rows;
}

/// A rollup in a folder of its own.
class TestRollup {
public:
    TestRollup(const Store& snapshot, std::vector<GroupKey> keys, std::vector<State> states)
        : snapshot_(snapshot), keys_(std::move(keys)), layout_{.states = std::move(states)} {
        std::ranges::transform(keys_, std::back_inserter(layout_.keys), &GroupKey::column);
    }

    /// Whether the source had few enough groups.
    bool add(const GroupSource& source, size_t mostGroups = noGroupLimit,
             std::span<const size_t> leading = {}) {
        const auto names =
            writeRollup(snapshot_, source, keys_, layout_.states, mostGroups, folder_.path(), {}, leading);
        for (const std::string& name : names.value_or(std::vector<std::string>())) {
            files_.push_back(std::make_shared<StoredFile>(folder_.path() / name, segmentMagic));
        }
        store_.emplace(openRollup(snapshot_, layout_, files_));
        rows_ = Selection::everything(*store_);
        return names.has_value();
    }

    [[nodiscard]] GroupSource source() const {
        return {.store = &*store_, .rows = &rows_, .layout = &layout_};
    }
    [[nodiscard]] const auto& files() const { return files_; }

private:
    const Store& snapshot_;
    std::vector<GroupKey> keys_;
    RollupLayout layout_;
    ScratchFolder folder_ = testFolder();
    std::vector<std::shared_ptr<const StoredFile>> files_;
    std::optional<Store> store_;
    Selection rows_;
};

}  // namespace reckoner::segment
