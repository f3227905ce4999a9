#pragma once

#include <bitset>

#include "segment/code_set.h"

// An index lists a column's rows in the order of their codes. A code's high bits choose a bucket, and each
// entry holds the code's next bits above the row's number.

namespace reckoner::segment {

/// A column of fewer is scanned quickly enough.
constexpr UInt128 fewestIndexedCodes = 2048;
/// With fewer, even one value has too many rows to look up.
constexpr UInt128 fewestLookedUpCodes = 128;

/// Adds the index of a column's codes, which are in stored order, and notes it in the header.
template <typename Code>
void addIndex(FileBuilder& file, ColumnHeader& header, std::span<const Code> codes);

/// The rows that an index lists for some codes. One object serves segment after segment.
class IndexHits {
public:
    /// Looks the ranges up, unless the column has no index or it would read more than `mostEntries`. The
    /// hits include other rows too when the index drops bits.
    bool find(const Column& column, std::span<const CodeRange> ranges, uint64_t mostEntries);

    /// Null when the block has no hit.
    [[nodiscard]] const Mask* inBlock(uint32_t block) const {
        return touched_[block] ? &masks_[block] : nullptr;
    }

private:
    static constexpr size_t mostBlocks = mostRowsPerSegment / rowsPerBlock;

    void add(uint32_t row);

    std::bitset<mostBlocks> touched_;
    std::unique_ptr<Mask[]> masks_;
};

}  // namespace reckoner::segment
