#include "segment/column_builder.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "segment/row_index.h"
#include "segment/sorting.h"

namespace reckoner::segment {
namespace {

template <typename Code>
Section addPlanes(FileBuilder& file, const ColumnHeader& header, std::span<const Code> codes) {
    const size_t size = planeSize(static_cast<uint32_t>(codes.size()));
    std::vector<uint8_t> planes(size * header.width);
    for (unsigned plane = 0; plane < header.width; ++plane) {
        const unsigned position = 8 * (header.width - 1 - plane);
        std::ranges::transform(codes, &planes[plane * size], [position, shift = header.shift](Code code) {
            return static_cast<uint8_t>((code << shift) >> position);
        });
    }
    return file.add(planes);
}

template <typename Code>
std::vector<BlockBounds> boundsOf(std::span<const Code> codes, Code nullCode) {
    std::vector<BlockBounds> all;
    for (size_t start = 0; start < codes.size(); start += rowsPerBlock) {
        const auto block = codes.subspan(start, std::min<size_t>(rowsPerBlock, codes.size() - start));
        Code least = nullCode;
        Code greatest = 0;
        uint32_t nulls = 0;
        for (const Code code : block) {
            least = std::min(least, code);
            greatest = std::max(greatest, code == nullCode ? 0 : code);
            nulls += code == nullCode ? 1 : 0;
        }
        all.push_back(nulls == block.size()
                          ? BlockBounds{.nulls = nulls}
                          : BlockBounds{.least = least, .greatest = greatest, .nulls = nulls});
    }
    return all;
}

bool isClustered(std::span<const BlockBounds> bounds, UInt128 codeCount) {
    double spanned = 0;
    for (const BlockBounds& block : bounds) {
        spanned += block.least > block.greatest ? 0 : static_cast<double>(block.greatest - block.least);
    }
    return spanned * 8 < static_cast<double>(codeCount) * static_cast<double>(bounds.size());
}

/// An index pays for names and identifiers, which are looked up, and not for amounts and times.
bool deservesIndex(const ColumnSpec& spec, const ColumnHeader& header, size_t rows) {
    const bool isWanted = spec.lookedUp ? header.nullCode >= fewestLookedUpCodes
                                        : spec.filtered && header.nullCode >= fewestIndexedCodes;
    return isWanted && (spec.type.kind == Kind::String || spec.type.kind == Kind::Integer) &&
           header.clustered == 0 && rows > rowsPerBlock;
}

}  // namespace

void ColumnBuilder::append(const Vector& vector, size_t first, size_t count) {
    nulls_.append_range(std::span(vector.nulls).subspan(first, count));
    if (!spec_.type.holdsBytes()) {
        numbers_.append_range(std::span(vector.numbers).subspan(first, count));
        return;
    }
    textIds_.resize(nulls_.size());
    const auto ids = std::span(textIds_).last(count);
    const auto nulls = std::span(nulls_).last(count);
    for (size_t start = 0; start < count;) {
        const auto end = static_cast<size_t>(std::ranges::find(nulls.subspan(start), 1) - nulls.begin());
        texts_.internAll(std::span(vector.bytes).subspan(first + start, end - start), ids.subspan(start));
        start = end + 1;
    }
}

size_t ColumnBuilder::memoryBytes() const {
    return nulls_.size() + (numbers_.size() * sizeof(Int128)) + (textIds_.size() * 2 * sizeof(uint32_t)) +
           texts_.memoryBytes();
}

void ColumnBuilder::encode(size_t column, const ShareText& share) {
    header_.nulls = static_cast<uint32_t>(std::ranges::count(nulls_, 1));
    spec_.type.holdsBytes() ? encodeTexts(column, share) : encodeNumbers();
    const int bits = std::bit_width(header_.nulls > 0 ? header_.nullCode : header_.nullCode - 1);
    header_.width = static_cast<uint8_t>((bits + 7) / 8);
    header_.shift = static_cast<uint8_t>((header_.width * 8) - bits);
}

void ColumnBuilder::encodeNumbers() {
    Int128 least = maxNumber;
    Int128 greatest = minNumber;
    for (size_t row = 0; row < numbers_.size(); ++row) {
        if (nulls_[row] == 0) {
            least = std::min(least, numbers_[row]);
            greatest = std::max(greatest, numbers_[row]);
        }
    }
    const auto above = [&](Int128 number) {
        return static_cast<UInt128>(number) - static_cast<UInt128>(least);
    };
    UInt128 stride = 0;
    for (size_t row = 0; row < numbers_.size() && stride != 1; ++row) {
        const UInt128 distance = nulls_[row] == 0 ? above(numbers_[row]) : 0;
        if (stride == 0 || divide(distance, stride) * stride != distance) {
            stride = std::gcd(stride, distance);
        }
    }
    if (least <= greatest) {
        header_.base = least;
        header_.stride = std::max<UInt128>(stride, 1);
        header_.nullCode = divide(above(greatest), header_.stride) + 1;
        if (header_.nullCode == 0) {
            throw Error(Fault::InvalidData, "a column spans every 128-bit integer, leaving no code for null");
        }
    }

    const auto codesAs = [&]<typename Code>(Code nullCode) {
        std::vector<Code> codes(numbers_.size());
        for (size_t row = 0; row < codes.size(); ++row) {
            codes[row] =
                nulls_[row] == 0 ? static_cast<Code>(divide(above(numbers_[row]), header_.stride)) : nullCode;
        }
        return Codes(std::move(codes));
    };
    codes_ = header_.nullCode >> 32 == 0 ? codesAs(static_cast<uint32_t>(header_.nullCode))
                                         : codesAs(header_.nullCode);
    numbers_ = std::vector<Int128>();
}

void ColumnBuilder::encodeTexts(size_t column, const ShareText& share) {
    auto stored = share(column, texts_.values(), static_cast<uint32_t>(nulls_.size()) - header_.nulls);
    header_.encoding = stored ? Encoding::SharedDictionary : Encoding::OwnDictionary;
    if (!stored) {
        ownOrder_ = sortedIds(texts_.values());
        stored = ranksOf(ownOrder_);
    }
    const uint32_t nullCode = stored->empty() ? 0 : std::ranges::max(*stored) + 1;
    header_.nullCode = nullCode;
    std::vector<uint32_t> codes(textIds_.size());
    for (size_t row = 0; row < codes.size(); ++row) {
        codes[row] = nulls_[row] == 0 ? (*stored)[textIds_[row]] : nullCode;
    }
    codes_ = std::move(codes);
}

Codes ColumnBuilder::sortKeys(bool descending) const {
    Codes keys = codes_;
    UInt128 nullKey = header_.nullCode;
    if (header_.encoding == Encoding::SharedDictionary) {
        const std::vector<uint32_t> ranks = ranksOf(sortedIds(texts_.values()));
        auto& narrow = std::get<std::vector<uint32_t>>(keys);
        nullKey = ranks.size();
        for (size_t row = 0; row < narrow.size(); ++row) {
            narrow[row] = nulls_[row] == 0 ? ranks[textIds_[row]] : static_cast<uint32_t>(nullKey);
        }
    }
    if (descending) {
        const auto reverse = [&]<typename Code>(std::vector<Code>& codes) {
            for (Code& code : codes) {
                code = code == nullKey ? code : static_cast<Code>(nullKey - 1 - code);
            }
        };
        std::visit(reverse, keys);
    }
    return keys;
}

ColumnHeader ColumnBuilder::write(FileBuilder& file, std::span<const uint32_t> order) const {
    ColumnHeader header = header_;
    const auto writeCodes = [&]<typename Code>(const std::vector<Code>& unordered) {
        std::vector<Code> codes(order.size());
        std::ranges::transform(order, codes.begin(), [&](uint32_t row) { return unordered[row]; });
        const std::vector<BlockBounds> bounds = boundsOf<Code>(codes, static_cast<Code>(header.nullCode));
        header.planes = addPlanes<Code>(file, header, codes);
        header.bounds = file.add(bounds);
        header.clustered = isClustered(bounds, header.nullCode) ? 1 : 0;
        if (deservesIndex(spec_, header, codes.size())) {
            addIndex<Code>(file, header, codes);
        }
    };
    std::visit(writeCodes, codes_);

    if (header.encoding == Encoding::OwnDictionary) {
        TextListBuilder sorted;
        for (const uint32_t id : ownOrder_) {
            sorted.add(texts_.values()[id]);
        }
        header.dictionary = addDictionary(file, sorted.list(), {}, spec_.isSearchable());
    }
    return header;
}

}  // namespace reckoner::segment
