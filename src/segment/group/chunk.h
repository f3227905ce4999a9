#pragma once

#include "segment/grouping.h"

namespace reckoner::segment {

/// The selected rows of one segment of a source.
struct Stretch {
    GroupSource source;
    const Segment* segment = nullptr;
    std::span<const SelectedBlock> blocks;

    [[nodiscard]] bool isRollup() const { return source.layout != nullptr; }
    [[nodiscard]] const Column& columnOfKey(size_t snapshotColumn) const;
    /// A rollup's column of such states, or the snapshot's of the values. Null for a count of its rows.
    [[nodiscard]] const Column* columnOf(const State& state) const;
};

/// Where a source has the snapshot's column as a key.
size_t placeOfKey(const GroupSource& source, size_t snapshotColumn);
std::vector<Stretch> stretchesOf(std::span<const GroupSource> sources);
uint64_t rowsOf(std::span<const SelectedBlock> blocks);
uint64_t rowsOf(std::span<const Stretch> stretches);

/// The words of a block that hold selected rows, if those are too scattered for the processor to foresee.
struct Upcoming {
    uint32_t block = 0;
    uint64_t words = 0;
};

/// `block` is one of the stretch's.
Upcoming upcomingAfter(const Stretch& stretch, const SelectedBlock& block);

/// Some of a block's selected rows: so few that all that is made of them stays in the first-level cache.
struct Chunk {
    const Stretch& stretch;
    uint32_t block;
    MaskWords selected;
    uint32_t rows;
    /// Decoding a column starts to fetch these from it.
    Upcoming upcoming;

    /// Calls `visit(i, row)` for the chunk's rows, with `row` counted from the start of the segment.
    template <typename Visitor>
    void forEachRow(Visitor visit) const {
        uint32_t i = 0;
        uint32_t start = (block * rowsPerBlock) + (selected.first * rowsPerWord);
        for (const uint64_t word : selected.words) {
            for (uint64_t left = word; left != 0; left &= left - 1) {
                visit(i++, start + static_cast<uint32_t>(std::countr_zero(left)));
            }
            start += rowsPerWord;
        }
    }

    /// Sets, or with `add` increases, each row's number in `out`.
    void decode(const Column& column, const Decoding& decoding, DecodedRows& out, bool add = false) const;

    /// Calls `visit(i, number, isPresent)` for each row.
    template <typename Visitor>
    void forEachNumber(const Column& column, Visitor visit) const {
        const ColumnHeader& header = column.header();
        if (header.width > sizeof(uint64_t) || header.nullCode > UINT64_MAX) {
            return forEachRow([&](uint32_t i, uint32_t row) {
                Int128 number = 0;
                const bool present = column.read(row, number);
                visit(i, number, present);
            });
        }
        const auto nullCode = static_cast<uint64_t>(header.nullCode);
        DecodedRows codes;
        decode(column, {.ifNull = nullCode}, codes);
        for (uint32_t i = 0; i < rows; ++i) {
            visit(i, header.valueOf(codes[i]), codes[i] != nullCode);
        }
    }
};

template <typename Visitor>
void forEachChunk(const Stretch& stretch, const SelectedBlock& block, Visitor visit) {
    Mask scratch;
    const std::span<const uint64_t> words = stretch.source.rows->maskOf(block, scratch).words;
    for (uint32_t end = 0, left = block.rows; left > 0;) {
        const uint32_t first = end;
        uint32_t rows = 0;
        while (rows < left && rows + rowsPerWord <= mostDecodedRows) {
            rows += static_cast<uint32_t>(std::popcount(words[end++]));
        }
        left -= rows;
        visit(Chunk{.stretch = stretch,
                    .block = block.block,
                    .selected = {.first = first, .words = words.subspan(first, end - first)},
                    .rows = rows,
                    .upcoming = upcomingAfter(stretch, block)});
    }
}

/// A number for each row of a chunk, which costs nothing while it is the same for all.
struct RowNumbers {
    uint64_t common = 0;
    bool varies = false;
    /// Added to `common`, if it varies.
    DecodedRows each;

    uint64_t operator[](uint32_t i) const { return common + (varies ? each[i] : 0); }

    /// `each`, to be added to.
    DecodedRows& varying(uint32_t rows) {
        if (!std::exchange(varies, true)) {
            std::fill_n(each.begin(), rows, 0);
        }
        return each;
    }
};

}  // namespace reckoner::segment
