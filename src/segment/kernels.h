#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "segment/layout.h"

// The vectorised loops. Each runs with the best instruction set that the processor has.

namespace reckoner::segment {

/// One bit for each row of a block.
struct alignas(64) Mask {
    std::array<uint64_t, wordsPerBlock> words;
};

/// One block's codes: `width` runs of bytes, `distance` apart, the most significant first.
struct BlockPlanes {
    const uint8_t* first;
    size_t distance;
    unsigned width;
};

/// Bit (byte >> 4 & 7) of entry (byte >> 7) * 16 + (byte & 15) is set for each member.
struct alignas(16) ByteSet {
    std::array<uint8_t, 32> entries{};

    void add(unsigned byte) { entries[((byte >> 7) * 16) + (byte & 15)] |= 1U << ((byte >> 4) & 7); }
};

// Each sets `kept` to the `candidates` that pass, and reads only the words that hold a candidate.

/// The bounds are stored codes, so already shifted.
void keepInRange(const BlockPlanes& planes, UInt128 low, UInt128 high, const Mask& candidates, Mask& kept);
/// Tests one plane. The two masks may be the same.
void keepInByteSet(const uint8_t* plane, const ByteSet& set, const Mask& candidates, Mask& kept);
/// For codes of up to four bytes. The bitmap must have a bit for every code in the column.
void keepInBitmap(const BlockPlanes& planes, unsigned shift, const uint32_t* bitmap, const Mask& candidates,
                  Mask& kept);

uint32_t countRows(const Mask& mask);
/// A bit for each word that is not zero.
uint64_t wordsInUse(const Mask& mask);

/// Some words of a mask, from the one at `first`.
struct MaskWords {
    uint32_t first;
    std::span<const uint64_t> words;
};

/// Turns a code into base + code × stride, modulo 2^64.
struct Decoding {
    uint64_t base = 0;
    uint64_t stride = 1;
    uint64_t ifNull = 0;

    bool operator==(const Decoding&) const = default;
};

constexpr uint32_t mostDecodedRows = 1024;
struct alignas(64) DecodedRows : std::array<uint64_t, mostDecodedRows> {};

/// Decodes the `rows` selected codes, of up to eight bytes, into `out`; or with `add`, adds them to it.
void decodeRows(const ColumnHeader& header, const BlockPlanes& planes, const MaskWords& selected,
                uint32_t rows, const Decoding& decoding, bool add, DecodedRows& out);

/// Of signed numbers. The sum is modulo 2^64.
struct Reduction {
    int64_t sum;
    int64_t maximum;
};

Reduction reduceRows(const DecodedRows& numbers, uint32_t rows);

/// As `text.find(needle, from)`, for a needle that is not empty.
size_t findBytes(std::string_view text, std::string_view needle, size_t from);

}  // namespace reckoner::segment
