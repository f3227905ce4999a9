#pragma once

#include "base/batch.h"
#include "segment/schema.h"
#include "segment/shared_dictionary.h"

namespace reckoner::segment {

/// Most columns' codes fit in 32 bits, which quarters the work on them.
using Codes = std::variant<std::vector<uint32_t>, std::vector<UInt128>>;

/// Collects one column of a segment, then encodes and writes it.
class ColumnBuilder {
public:
    explicit ColumnBuilder(ColumnSpec spec) : spec_(std::move(spec)) {}

    void append(const Vector& vector, size_t first, size_t count);
    [[nodiscard]] size_t memoryBytes() const;

    /// Turns values into codes. Nothing is appended after this.
    void encode(SharedDictionary& shared);
    /// For each row, a number that ascends in the given direction, with nulls last.
    [[nodiscard]] Codes sortKeys(bool descending) const;
    /// Writes the rows in this order.
    ColumnHeader write(FileBuilder& file, std::span<const uint32_t> order) const;

private:
    void encodeNumbers();
    void encodeTexts(SharedDictionary& shared);

    ColumnSpec spec_;
    std::vector<uint8_t> nulls_;
    std::vector<Int128> numbers_;
    TextPool texts_;
    /// Each row's id in `texts_`.
    std::vector<uint32_t> textIds_;

    ColumnHeader header_;
    Codes codes_;
    /// The ids of `texts_` in the order of their text, when the segment keeps its own dictionary.
    std::vector<uint32_t> ownOrder_;
};

}  // namespace reckoner::segment
