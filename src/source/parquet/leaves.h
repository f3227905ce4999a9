#pragma once

#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include <span>

#include "base/cancellation.h"
#include "source/files/reader.h"

namespace reckoner::source {

/// What a rewrite does to one leaf column.
enum class Repair : uint8_t {
    None,
    /// Bytes with no annotation become text, decoded if the dataset has an `encoding`.
    MarkAsText,
    /// INT96 becomes an instant in microseconds.
    Int96ToInstant,
    /// A decimal of more than 38 digits, which DuckDB reads as a double, becomes text.
    DecimalToText,
};

/// Copies a file to `job.stagedPath`, in encodings that DuckDB reads, with one repair for each leaf.
void rewriteParquet(parquet::ParquetFileReader& file, std::span<const Repair> repairs, const ReadJob& job);

template <typename Value>
struct LeafBatch {
    int64_t levels = 0;
    const int16_t* definitions = nullptr;
    const int16_t* repetitions = nullptr;
    /// Those that are not null.
    std::span<const Value> values;
};

/// Gives `visit` one leaf column of one row group, a LeafBatch at a time, for as long as it returns true.
template <typename Physical>
bool readLeaf(parquet::RowGroupReader& group, int leaf, const std::stop_token& stop, const auto& visit) {
    using Value = Physical::c_type;
    constexpr size_t batchSize = 4096;
    const auto reader = std::static_pointer_cast<parquet::TypedColumnReader<Physical>>(group.Column(leaf));
    std::vector<int16_t> definitions(batchSize);
    std::vector<int16_t> repetitions(batchSize);
    const auto values = std::make_unique<std::array<Value, batchSize>>();
    while (reader->HasNext()) {
        throwIfStopped(stop);
        int64_t count = 0;
        const int64_t levels =
            reader->ReadBatch(batchSize, definitions.data(), repetitions.data(), values->data(), &count);
        if (!visit(LeafBatch<Value>{levels, definitions.data(), repetitions.data(),
                                    std::span(*values).first(static_cast<size_t>(count))})) {
            return false;
        }
    }
    return true;
}

inline std::string_view viewOf(const parquet::ByteArray& bytes) {
    return {reinterpret_cast<const char*>(bytes.ptr), bytes.len};
}

inline parquet::ByteArray byteArrayOf(std::string_view bytes) {
    return {static_cast<uint32_t>(bytes.size()), reinterpret_cast<const uint8_t*>(bytes.data())};
}

/// Nanoseconds since midnight. The rest of an INT96 is the Julian day.
inline int64_t nanosOf(const parquet::Int96& moment) {
    return static_cast<int64_t>((uint64_t{moment.value[1]} << 32) | moment.value[0]);
}

}  // namespace reckoner::source
