#include "segment/kernels.h"

#include <cstring>

#define HWY_DISABLED_TARGETS (HWY_SSE2 | HWY_SSE4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_AVX3_ZEN4)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "segment/kernels.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace reckoner::segment::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<uint8_t, rowsPerWord> byteTag;
constexpr hn::CappedTag<uint32_t, 16> codeTag;
constexpr hn::CappedTag<uint64_t, 8> wordTag;

HWY_INLINE uint64_t occupiedWords(const Mask& mask) {
    uint64_t occupied = 0;
    for (size_t word = 0; word < wordsPerBlock; word += hn::Lanes(wordTag)) {
        const auto words = hn::Load(wordTag, &mask.words[word]);
        occupied |= hn::BitsFromMask(wordTag, hn::Ne(words, hn::Zero(wordTag))) << word;
    }
    return occupied;
}

/// The processor's own prefetcher stops at each page, and a block of one plane is one page.
HWY_INLINE void prefetchNextBlock(const uint8_t* bytes) {
    __builtin_prefetch(bytes + rowsPerBlock, 0, 2);
}

// A row is decided by the first plane in which it differs from a bound, so later planes are read only
// for the words that still hold a tie.
void keepInRangeKernel(const BlockPlanes& planes, UInt128 low, UInt128 high, const Mask& candidates,
                       Mask& kept) {
    kept = candidates;
    Mask tiedWithLow = low == 0 ? Mask{} : candidates;
    Mask tiedWithHigh = candidates;
    uint64_t undecided = occupiedWords(candidates);
    for (unsigned plane = 0; plane < planes.width && undecided != 0; ++plane) {
        const unsigned position = 8 * (planes.width - 1 - plane);
        const auto lowByte = hn::Set(byteTag, static_cast<uint8_t>(low >> position));
        const auto highByte = hn::Set(byteTag, static_cast<uint8_t>(high >> position));
        const bool dense = std::popcount(undecided) > 32;
        for (uint64_t left = std::exchange(undecided, 0); left != 0; left &= left - 1) {
            const auto word = static_cast<size_t>(std::countr_zero(left));
            const uint8_t* bytes = planes.first + (plane * planes.distance) + (word * rowsPerWord);
            if (dense) {
                prefetchNextBlock(bytes);
            }
            uint64_t below = 0;
            uint64_t atLow = 0;
            uint64_t atHigh = 0;
            uint64_t above = 0;
            for (size_t row = 0; row < rowsPerWord; row += hn::Lanes(byteTag)) {
                const auto values = hn::Load(byteTag, bytes + row);
                below |= hn::BitsFromMask(byteTag, hn::Lt(values, lowByte)) << row;
                atLow |= hn::BitsFromMask(byteTag, hn::Eq(values, lowByte)) << row;
                atHigh |= hn::BitsFromMask(byteTag, hn::Eq(values, highByte)) << row;
                above |= hn::BitsFromMask(byteTag, hn::Gt(values, highByte)) << row;
            }
            uint64_t& lowTies = tiedWithLow.words[word];
            uint64_t& highTies = tiedWithHigh.words[word];
            kept.words[word] &= ~((below & lowTies) | (above & highTies));
            lowTies &= atLow;
            highTies &= atHigh;
            undecided |= static_cast<uint64_t>((lowTies | highTies) != 0) << word;
        }
    }
}

void keepInByteSetKernel(const uint8_t* plane, const ByteSet& set, const Mask& candidates, Mask& kept) {
    const auto lowHalf = hn::LoadDup128(byteTag, set.entries.data());
    const auto highHalf = hn::LoadDup128(byteTag, set.entries.data() + 16);
    const auto bits =
        hn::Dup128VecFromValues(byteTag, 1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128);
    kept = candidates;
    for (uint64_t left = occupiedWords(candidates); left != 0; left &= left - 1) {
        const auto word = static_cast<size_t>(std::countr_zero(left));
        const uint8_t* bytes = plane + (word * rowsPerWord);
        prefetchNextBlock(bytes);
        uint64_t members = 0;
        for (size_t row = 0; row < rowsPerWord; row += hn::Lanes(byteTag)) {
            const auto values = hn::Load(byteTag, bytes + row);
            const auto lowNibbles = hn::And(values, hn::Set(byteTag, 15));
            const auto entries = hn::IfThenElse(hn::Gt(values, hn::Set(byteTag, 127)),
                                                hn::TableLookupBytes(highHalf, lowNibbles),
                                                hn::TableLookupBytes(lowHalf, lowNibbles));
            const auto wanted = hn::TableLookupBytes(bits, hn::ShiftRight<4>(values));
            members |= hn::BitsFromMask(byteTag, hn::TestBit(entries, wanted)) << row;
        }
        kept.words[word] &= members;
    }
}

void keepInBitmapKernel(const BlockPlanes& planes, unsigned shift, const uint32_t* bitmap,
                        const Mask& candidates, Mask& kept) {
    constexpr hn::Rebind<uint8_t, decltype(codeTag)> narrowTag;
    constexpr hn::RebindToSigned<decltype(codeTag)> indexTag;
    kept = candidates;
    for (uint64_t left = occupiedWords(candidates); left != 0; left &= left - 1) {
        const auto word = static_cast<size_t>(std::countr_zero(left));
        uint64_t members = 0;
        for (size_t row = 0; row < rowsPerWord; row += hn::Lanes(codeTag)) {
            const uint8_t* bytes = planes.first + (word * rowsPerWord) + row;
            auto codes = hn::Zero(codeTag);
            for (unsigned plane = 0; plane < planes.width; ++plane, bytes += planes.distance) {
                codes = hn::Or(hn::ShiftLeft<8>(codes), hn::PromoteTo(codeTag, hn::LoadU(narrowTag, bytes)));
            }
            codes = hn::ShiftRightSame(codes, static_cast<int>(shift));
            const auto entries =
                hn::GatherIndex(codeTag, bitmap, hn::BitCast(indexTag, hn::ShiftRight<5>(codes)));
            const auto wanted = hn::Shl(hn::Set(codeTag, 1), hn::And(codes, hn::Set(codeTag, 31)));
            members |= hn::BitsFromMask(codeTag, hn::TestBit(entries, wanted)) << row;
        }
        kept.words[word] &= members;
    }
}

uint64_t wordsInUseKernel(const Mask& mask) {
    return occupiedWords(mask);
}

uint32_t countRowsKernel(const Mask& mask) {
    auto counts = hn::Zero(wordTag);
    for (size_t word = 0; word < wordsPerBlock; word += hn::Lanes(wordTag)) {
        counts = hn::Add(counts, hn::PopulationCount(hn::Load(wordTag, &mask.words[word])));
    }
    return static_cast<uint32_t>(hn::ReduceSum(wordTag, counts));
}

template <unsigned Width>
using PackedPlanes = std::array<std::array<uint8_t, mostDecodedRows + rowsPerWord>, Width>;

/// Copies the selected bytes of each plane, end to end. It may write a word's worth beyond them.
template <unsigned Width>
HWY_INLINE void packBytes(const BlockPlanes& planes, const MaskWords& selected, bool isDense,
                          PackedPlanes<Width>& packed) {
    size_t filled = 0;
    size_t start = size_t{selected.first} * rowsPerWord;
    for (const uint64_t word : selected.words) {
        for (size_t row = 0; row < rowsPerWord && word != 0; row += hn::Lanes(byteTag)) {
            const uint64_t bits = word >> row;
            const auto wanted = hn::LoadMaskBits(byteTag, reinterpret_cast<const uint8_t*>(&bits));
            const uint8_t* bytes = planes.first + start + row;
#pragma GCC unroll 8
            for (auto& out : packed) {
                if (isDense) {
                    prefetchNextBlock(bytes);
                }
                const auto values = hn::Load(byteTag, bytes);
                hn::StoreU(word == UINT64_MAX ? values : hn::Compress(values, wanted), byteTag, &out[filled]);
                bytes += planes.distance;
            }
            filled += hn::CountTrue(byteTag, wanted);
        }
        start += rowsPerWord;
    }
}

// Bytes are packed before they are widened, so the rows that are left out cost a 64th of a step.
template <unsigned Width>
void decodeRowsOfWidth(const ColumnHeader& header, const BlockPlanes& planes, const MaskWords& selected,
                       uint32_t rows, Decoding decoding, bool add, DecodedRows& out) {
    constexpr hn::Rebind<uint8_t, decltype(wordTag)> narrowTag;
    alignas(64) PackedPlanes<Width> packed;
    packBytes<Width>(planes, selected, rows >= selected.words.size(), packed);
    const int shift = header.shift;
    const bool hasNulls = header.nulls > 0;
    const auto nullCode = hn::Set(wordTag, static_cast<uint64_t>(header.nullCode));
    for (size_t row = 0; row < rows; row += hn::Lanes(wordTag)) {
        auto codes = hn::Zero(wordTag);
#pragma GCC unroll 8
        for (const auto& bytes : packed) {
            codes =
                hn::Or(hn::ShiftLeft<8>(codes), hn::PromoteTo(wordTag, hn::LoadU(narrowTag, &bytes[row])));
        }
        codes = hn::ShiftRightSame(codes, shift);
        auto numbers = hn::MulAdd(codes, hn::Set(wordTag, decoding.stride), hn::Set(wordTag, decoding.base));
        if (hasNulls) {
            numbers = hn::IfThenElse(hn::Eq(codes, nullCode), hn::Set(wordTag, decoding.ifNull), numbers);
        }
        hn::Store(add ? hn::Add(numbers, hn::Load(wordTag, &out[row])) : numbers, wordTag, &out[row]);
    }
}

void decodeRowsKernel(const ColumnHeader& header, const BlockPlanes& planes, const MaskWords& selected,
                      uint32_t rows, const Decoding& decoding, bool add, DecodedRows& out) {
    static constexpr std::array byWidth = {
        &decodeRowsOfWidth<0>, &decodeRowsOfWidth<1>, &decodeRowsOfWidth<2>,
        &decodeRowsOfWidth<3>, &decodeRowsOfWidth<4>, &decodeRowsOfWidth<5>,
        &decodeRowsOfWidth<6>, &decodeRowsOfWidth<7>, &decodeRowsOfWidth<8>};
    byWidth[planes.width](header, planes, selected, rows, decoding, add, out);
}

Reduction reduceRowsKernel(const DecodedRows& numbers, uint32_t rows) {
    constexpr hn::RebindToSigned<decltype(wordTag)> signedTag;
    auto sums = hn::Zero(wordTag);
    auto maxima = hn::Set(signedTag, INT64_MIN);
    for (size_t row = 0; row < rows; row += hn::Lanes(wordTag)) {
        const auto some = hn::Load(wordTag, &numbers[row]);
        const auto real = hn::FirstN(wordTag, std::min(rows - row, hn::Lanes(wordTag)));
        sums = hn::MaskedAddOr(sums, real, sums, some);
        maxima =
            hn::MaskedMaxOr(maxima, hn::RebindMask(signedTag, real), maxima, hn::BitCast(signedTag, some));
    }
    return {.sum = static_cast<int64_t>(hn::ReduceSum(wordTag, sums)),
            .maximum = hn::ReduceMax(signedTag, maxima)};
}

// Compares the needle in full only where both its first and last bytes are in place.
size_t findBytesKernel(std::string_view text, std::string_view needle, size_t from) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
    const auto first = hn::Set(byteTag, static_cast<uint8_t>(needle.front()));
    const auto last = hn::Set(byteTag, static_cast<uint8_t>(needle.back()));
    for (; from + needle.size() + hn::Lanes(byteTag) <= text.size(); from += hn::Lanes(byteTag)) {
        const auto fits = hn::And(hn::Eq(hn::LoadU(byteTag, bytes + from), first),
                                  hn::Eq(hn::LoadU(byteTag, bytes + from + needle.size() - 1), last));
        for (uint64_t left = hn::BitsFromMask(byteTag, fits); left != 0; left &= left - 1) {
            const size_t at = from + static_cast<size_t>(std::countr_zero(left));
            if (std::memcmp(bytes + at, needle.data(), needle.size()) == 0) {
                return at;
            }
        }
    }
    return text.find(needle, from);
}

}  // namespace
}  // namespace reckoner::segment::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reckoner::segment {

HWY_EXPORT(keepInRangeKernel);
HWY_EXPORT(keepInByteSetKernel);
HWY_EXPORT(keepInBitmapKernel);
HWY_EXPORT(countRowsKernel);
HWY_EXPORT(wordsInUseKernel);
HWY_EXPORT(decodeRowsKernel);
HWY_EXPORT(reduceRowsKernel);
HWY_EXPORT(findBytesKernel);

void keepInRange(const BlockPlanes& planes, UInt128 low, UInt128 high, const Mask& candidates, Mask& kept) {
    HWY_DYNAMIC_DISPATCH(keepInRangeKernel)(planes, low, high, candidates, kept);
}

void keepInByteSet(const uint8_t* plane, const ByteSet& set, const Mask& candidates, Mask& kept) {
    HWY_DYNAMIC_DISPATCH(keepInByteSetKernel)(plane, set, candidates, kept);
}

void keepInBitmap(const BlockPlanes& planes, unsigned shift, const uint32_t* bitmap, const Mask& candidates,
                  Mask& kept) {
    HWY_DYNAMIC_DISPATCH(keepInBitmapKernel)(planes, shift, bitmap, candidates, kept);
}

uint32_t countRows(const Mask& mask) {
    return HWY_DYNAMIC_DISPATCH(countRowsKernel)(mask);
}

uint64_t wordsInUse(const Mask& mask) {
    return HWY_DYNAMIC_DISPATCH(wordsInUseKernel)(mask);
}

void decodeRows(const ColumnHeader& header, const BlockPlanes& planes, const MaskWords& selected,
                uint32_t rows, const Decoding& decoding, bool add, DecodedRows& out) {
    HWY_DYNAMIC_DISPATCH(decodeRowsKernel)(header, planes, selected, rows, decoding, add, out);
}

Reduction reduceRows(const DecodedRows& numbers, uint32_t rows) {
    return HWY_DYNAMIC_DISPATCH(reduceRowsKernel)(numbers, rows);
}

size_t findBytes(std::string_view text, std::string_view needle, size_t from) {
    return HWY_DYNAMIC_DISPATCH(findBytesKernel)(text, needle, from);
}

}  // namespace reckoner::segment
#endif
