#include "segment/row_index.h"

#include <algorithm>
#include <numeric>

#include "segment/sorting.h"

namespace reckoner::segment {
namespace {

/// Where a code falls in an index.
struct IndexPlace {
    IndexPlace(const ColumnHeader& header, UInt128 code) {
        const auto kept = static_cast<uint64_t>(code >> header.indexDroppedBits);
        bucket = static_cast<uint32_t>(kept >> header.indexEntryBits);
        firstEntry = static_cast<uint32_t>(kept & ((1U << header.indexEntryBits) - 1)) << rowBits;
    }

    uint32_t bucket;
    uint32_t firstEntry;
};

}  // namespace

template <typename Code>
void addIndex(FileBuilder& file, ColumnHeader& header, std::span<const Code> codes) {
    constexpr size_t entriesPerBucket = 16;
    const int codeBits = std::bit_width(header.nullCode - 1);
    const int bucketBits = std::min(codeBits, std::bit_width(codes.size() / entriesPerBucket));
    const int entryBits = std::min(codeBits - bucketBits, static_cast<int>(32 - rowBits));
    header.indexEntryBits = static_cast<uint8_t>(entryBits);
    header.indexDroppedBits = static_cast<uint8_t>(codeBits - bucketBits - entryBits);

    std::vector<uint64_t> sorted;
    sorted.reserve(codes.size());
    for (uint32_t row = 0; row < codes.size(); ++row) {
        if (codes[row] != header.nullCode) {
            const IndexPlace place(header, codes[row]);
            sorted.push_back((uint64_t{place.bucket} << 32) | place.firstEntry | row);
        }
    }
    sortNumbers(sorted);

    std::vector<uint32_t> buckets(IndexPlace(header, header.nullCode - 1).bucket + 2);
    std::vector<uint32_t> entries(sorted.size());
    for (size_t i = 0; i < sorted.size(); ++i) {
        ++buckets[(sorted[i] >> 32) + 1];
        entries[i] = static_cast<uint32_t>(sorted[i]);
    }
    std::partial_sum(buckets.begin(), buckets.end(), buckets.begin());
    header.indexBuckets = file.add(buckets);
    header.indexEntries = file.add(entries);
}

template void addIndex(FileBuilder&, ColumnHeader&, std::span<const uint32_t>);
template void addIndex(FileBuilder&, ColumnHeader&, std::span<const UInt128>);

bool IndexHits::find(const Column& column, std::span<const CodeRange> ranges, uint64_t mostEntries) {
    constexpr uint64_t entriesPerLookup = 8;
    const auto buckets = column.indexBuckets();
    const auto entries = column.indexEntries();
    if (buckets.empty() || ranges.empty() || ranges.size() * entriesPerLookup > mostEntries) {
        return false;
    }
    const ColumnHeader& header = column.header();
    for (const CodeRange& range : ranges) {
        __builtin_prefetch(entries.data() + buckets[IndexPlace(header, range.low).bucket]);
    }

    const auto inBucket = [&](uint32_t bucket) {
        return entries.subspan(buckets[bucket], buckets[bucket + 1] - buckets[bucket]);
    };
    std::vector<std::span<const uint32_t>> runs;
    runs.reserve(ranges.size());
    uint64_t total = 0;
    for (const CodeRange& range : ranges) {
        const IndexPlace low(header, range.low);
        const IndexPlace high(header, range.high);
        runs.emplace_back(
            std::ranges::lower_bound(inBucket(low.bucket), low.firstEntry),
            std::ranges::upper_bound(inBucket(high.bucket), high.firstEntry | (mostRowsPerSegment - 1)));
        total += runs.back().size();
        if (total > mostEntries) {
            return false;
        }
    }

    if (!masks_) {
        masks_ = std::make_unique_for_overwrite<Mask[]>(mostBlocks);
    }
    touched_.reset();
    for (const auto& run : runs) {
        for (const uint32_t entry : run) {
            add(entry % mostRowsPerSegment);
        }
    }
    return true;
}

void IndexHits::add(uint32_t row) {
    const uint32_t block = row / rowsPerBlock;
    if (!touched_[block]) {
        touched_[block] = true;
        masks_[block] = {};
    }
    masks_[block].words[row / rowsPerWord % wordsPerBlock] |= uint64_t{1} << (row % rowsPerWord);
}

}  // namespace reckoner::segment
