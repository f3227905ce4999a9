#include "accelerate/hierarchy.h"

#include "segment/grouping.h"

namespace reckoner::accelerate {
namespace {

constexpr size_t mostCombinations = 5000;

/// Nothing if there are too many.
std::optional<Table> combinationsOf(const segment::Store& store, const segment::Selection& rows,
                                    std::span<const size_t> columns) {
    std::vector<segment::GroupKey> keys;
    for (const size_t column : columns) {
        keys.push_back({.column = column});
    }
    const std::array sources = {segment::GroupSource{.store = &store, .rows = &rows}};
    try {
        return segment::groupRows(store, sources, keys, {}, mostCombinations, {});
    } catch (const Error& error) {
        return error.fault() == Fault::TooLarge ? std::nullopt : throw error;
    }
}

segment::Selection sampleOf(const segment::Selection& all) {
    constexpr size_t sampledBlocks = 4;
    segment::Selection sample;
    for (const auto& block : all.blocks() | std::views::stride(1 + (all.blocks().size() / sampledBlocks))) {
        sample.copy(all, block);
    }
    return sample;
}

}  // namespace

Hierarchy findHierarchy(const segment::Store& store, size_t column) {
    constexpr size_t mostLevels = 3;
    const segment::Selection all = segment::Selection::everything(store);
    const segment::Selection sample = sampleOf(all);
    const auto sampled = combinationsOf(store, sample, {&column, 1});
    if (!sampled || sample.rows() == 0) {
        return {};
    }
    std::vector<std::pair<uint64_t, size_t>> levels;
    for (const auto [other, spec] : std::views::enumerate(store.schema().columns)) {
        const uint64_t values = store.estimateDistinct(other);
        if (spec.filtered && (spec.type.kind == Kind::String || spec.type.kind == Kind::Integer) &&
            values > 1 && values * 2 <= sampled->rows) {
            const auto pairs = combinationsOf(store, sample, std::array{column, static_cast<size_t>(other)});
            if (pairs && pairs->rows == sampled->rows) {
                levels.emplace_back(values, other);
            }
        }
    }
    std::ranges::sort(levels);
    std::vector columns = {column};
    columns.append_range(levels | std::views::values | std::views::take(mostLevels));
    auto combinations = levels.empty() ? std::nullopt : combinationsOf(store, all, columns);
    return combinations ? Hierarchy{.columns = columns, .combinations = std::move(*combinations)}
                        : Hierarchy();
}

}  // namespace reckoner::accelerate
