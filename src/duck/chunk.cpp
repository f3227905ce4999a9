#include "duck/chunk.h"

#include <cstring>

#include "base/error.h"

namespace reckoner::duck {
namespace {

template <typename Stored>
void widen(const void* data, std::vector<Int128>& numbers) {
    std::copy_n(static_cast<const Stored*>(data), numbers.size(), numbers.begin());
}

void fillNumbers(duckdb_type stored, const void* data, std::vector<Int128>& numbers) {
    switch (stored) {
        case DUCKDB_TYPE_TINYINT:
            return widen<int8_t>(data, numbers);
        case DUCKDB_TYPE_BOOLEAN:
        case DUCKDB_TYPE_UTINYINT:
            return widen<uint8_t>(data, numbers);
        case DUCKDB_TYPE_SMALLINT:
            return widen<int16_t>(data, numbers);
        case DUCKDB_TYPE_USMALLINT:
            return widen<uint16_t>(data, numbers);
        case DUCKDB_TYPE_DATE:
        case DUCKDB_TYPE_INTEGER:
            return widen<int32_t>(data, numbers);
        case DUCKDB_TYPE_UINTEGER:
            return widen<uint32_t>(data, numbers);
        case DUCKDB_TYPE_UBIGINT:
            return widen<uint64_t>(data, numbers);
        case DUCKDB_TYPE_HUGEINT:
            std::memcpy(numbers.data(), data, numbers.size() * sizeof(Int128));
            return;
        case DUCKDB_TYPE_DOUBLE:
            std::ranges::transform(std::span(static_cast<const double*>(data), numbers.size()),
                                   numbers.begin(), numberOfDouble);
            return;
        default:
            return widen<int64_t>(data, numbers);
    }
}

void fillVector(duckdb_vector source, size_t rows, Vector& target) {
    target.resize(rows);
    if (const uint64_t* validity = duckdb_vector_get_validity(source)) {
        for (size_t row = 0; row < rows; ++row) {
            target.nulls[row] = ((validity[row / 64] >> (row % 64)) & 1) ^ 1;
        }
    } else {
        std::ranges::fill(target.nulls, 0);
    }

    const void* data = duckdb_vector_get_data(source);
    if (target.type.holdsBytes()) {
        const auto* texts = static_cast<const duckdb_string_t*>(data);
        for (size_t row = 0; row < rows; ++row) {
            target.bytes[row] = target.nulls[row] == 0 ? bytesOf(texts[row]) : std::string_view();
        }
        return;
    }
    const LogicalType type(duckdb_vector_get_column_type(source));
    const duckdb_type id = duckdb_get_type_id(type.get());
    fillNumbers(id == DUCKDB_TYPE_DECIMAL ? duckdb_decimal_internal_type(type.get()) : id, data,
                target.numbers);
}

}  // namespace

Type batchTypeOf(duckdb_logical_type type) {
    switch (const duckdb_type id = duckdb_get_type_id(type)) {
        case DUCKDB_TYPE_VARCHAR:
            return Type::of(Kind::String);
        case DUCKDB_TYPE_BLOB:
            return Type::of(Kind::Binary);
        case DUCKDB_TYPE_BOOLEAN:
            return Type::of(Kind::Boolean);
        case DUCKDB_TYPE_TINYINT:
        case DUCKDB_TYPE_SMALLINT:
        case DUCKDB_TYPE_INTEGER:
        case DUCKDB_TYPE_BIGINT:
        case DUCKDB_TYPE_UTINYINT:
        case DUCKDB_TYPE_USMALLINT:
        case DUCKDB_TYPE_UINTEGER:
            return Type::of(Kind::Integer);
        case DUCKDB_TYPE_UBIGINT:
        case DUCKDB_TYPE_HUGEINT:
            return {.kind = Kind::Integer, .precision = 38};
        case DUCKDB_TYPE_DECIMAL:
            return Type::decimal(duckdb_decimal_width(type), duckdb_decimal_scale(type));
        case DUCKDB_TYPE_DOUBLE:
            return Type::of(Kind::Double);
        case DUCKDB_TYPE_DATE:
            return Type::of(Kind::Date);
        case DUCKDB_TYPE_TIME:
            return Type::of(Kind::Time);
        case DUCKDB_TYPE_TIME_NS:
            return {.kind = Kind::Time, .scale = 9};
        case DUCKDB_TYPE_TIMESTAMP:
            return Type::of(Kind::Timestamp);
        case DUCKDB_TYPE_TIMESTAMP_NS:
            return {.kind = Kind::Timestamp, .scale = 9};
        case DUCKDB_TYPE_TIMESTAMP_TZ:
            return Type::of(Kind::TimestampTz);
        default:
            throw Error(Fault::Internal, "a result column has DuckDB's type {}, which a batch cannot hold",
                        static_cast<int>(id));
    }
}

void fillBatch(duckdb_data_chunk chunk, Batch& batch) {
    batch.rows = duckdb_data_chunk_get_size(chunk);
    for (size_t column = 0; column < batch.columns.size(); ++column) {
        fillVector(duckdb_data_chunk_get_vector(chunk, column), batch.rows, batch.columns[column]);
    }
}

}  // namespace reckoner::duck
