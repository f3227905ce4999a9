#include "segment/group/chunk.h"

namespace reckoner::segment {
namespace {

template <typename Item>
size_t placeInLayout(const std::vector<Item>& items, const Item& wanted) {
    const auto found = std::ranges::find(items, wanted);
    if (found == items.end()) {
        throw Error(Fault::Internal, "a rollup is asked for a column that it does not have");
    }
    return static_cast<size_t>(found - items.begin());
}

}  // namespace

size_t placeOfKey(const GroupSource& source, size_t snapshotColumn) {
    return source.layout == nullptr ? snapshotColumn : placeInLayout(source.layout->keys, snapshotColumn);
}

const Column& Stretch::columnOfKey(size_t snapshotColumn) const {
    return segment->column(placeOfKey(source, snapshotColumn));
}

const Column* Stretch::columnOf(const State& state) const {
    if (isRollup()) {
        return &segment->column(source.layout->keys.size() + placeInLayout(source.layout->states, state));
    }
    return state.column ? &segment->column(*state.column) : nullptr;
}

std::vector<Stretch> stretchesOf(std::span<const GroupSource> sources) {
    std::vector<Stretch> stretches;
    stretches.reserve(sources.empty() ? 0 : sources.front().store->segments().size());
    for (const GroupSource& source : sources) {
        source.rows->forEachSegment([&](std::span<const SelectedBlock> blocks) {
            const Segment& segment = source.store->segments()[blocks.front().segment];
            stretches.push_back({.source = source, .segment = &segment, .blocks = blocks});
        });
    }
    return stretches;
}

uint64_t rowsOf(std::span<const SelectedBlock> blocks) {
    return std::ranges::fold_left(blocks, uint64_t{0},
                                  [](uint64_t sum, const SelectedBlock& block) { return sum + block.rows; });
}

uint64_t rowsOf(std::span<const Stretch> stretches) {
    return std::ranges::fold_left(stretches, uint64_t{0},
                                  [](uint64_t sum, const Stretch& one) { return sum + rowsOf(one.blocks); });
}

Upcoming upcomingAfter(const Stretch& stretch, const SelectedBlock& block) {
    const SelectedBlock* next = &block + 1;
    if (&block == &stretch.blocks.back() || next->rows >= wordsPerBlock) {
        return {};
    }
    Mask scratch;
    return {.block = next->block, .words = wordsInUse(stretch.source.rows->maskOf(*next, scratch))};
}

void Chunk::decode(const Column& column, const Decoding& decoding, DecodedRows& out, bool add) const {
    const ColumnHeader& header = column.header();
    const BlockPlanes next = column.planes(upcoming.block);
    for (uint64_t left = upcoming.words; left != 0; left &= left - 1) {
        const uint8_t* bytes = next.first + (static_cast<size_t>(std::countr_zero(left)) * rowsPerWord);
        for (unsigned plane = 0; plane < next.width; ++plane) {
            __builtin_prefetch(bytes + (plane * next.distance));
        }
    }
    if (header.width <= sizeof(uint64_t)) {
        return decodeRows(header, column.planes(block), selected, rows, decoding, add, out);
    }
    forEachRow([&](uint32_t i, uint32_t row) {
        const UInt128 code = column.code(row);
        const uint64_t number = decoding.base + (static_cast<uint64_t>(code) * decoding.stride);
        out[i] = (add ? out[i] : 0) + (code == header.nullCode ? decoding.ifNull : number);
    });
}

}  // namespace reckoner::segment
