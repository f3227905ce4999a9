#include "source/parquet/statistics.h"

#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include "base/time.h"
#include "source/parquet/leaves.h"

namespace reckoner::source {
namespace {

/// Longer ends would weigh on the dataset's state, and such columns are not what files are split by.
constexpr size_t longestEnd = 64;

/// Leaves out what writers have got wrong: NaN in floats, and the order of unsigned and of wide numbers.
bool hasTrustedOrder(const parquet::ColumnDescriptor& column, const Type& type) {
    const parquet::LogicalType& logical = *column.logical_type();
    if (column.physical_type() == parquet::Type::BYTE_ARRAY) {
        // Before footers declared an order, writers compared text as signed bytes.
        return type.kind == Kind::String && logical.is_string() &&
               column.column_order().get_order() == parquet::ColumnOrder::TYPE_DEFINED_ORDER;
    }
    if ((column.physical_type() != parquet::Type::INT32 && column.physical_type() != parquet::Type::INT64) ||
        column.sort_order() != parquet::SortOrder::SIGNED) {
        return false;
    }
    return type.kind == Kind::Integer || (type.kind == Kind::Date && logical.is_date()) ||
           (type.kind == Kind::Decimal && column.type_scale() == type.scale) ||
           ((type.kind == Kind::Timestamp || type.kind == Kind::TimestampTz) && logical.is_timestamp());
}

/// A timestamp's ends in the type's unit, rounded outwards.
Extent<Int128> inUnitOf(const Type& type, const parquet::ColumnDescriptor& column, Extent<Int128> stored) {
    using Unit = parquet::LogicalType::TimeUnit;
    const auto unit = static_cast<const parquet::TimestampLogicalType&>(*column.logical_type()).time_unit();
    const Int128 from = powerOfTen(unit == Unit::MILLIS ? 3 : unit == Unit::MICROS ? 6 : 9);
    const Int128 to = powerOfTen(type.scale);
    Extent<Int128> ends{floorDivide(stored.low * to, from), -floorDivide(-stored.high * to, from)};
    // Infinity is the same number in every unit.
    for (const Int128 end : {stored.low, stored.high}) {
        if (end == infiniteTimestamp || end == -infiniteTimestamp) {
            ends.cover({end, end});
        }
    }
    return ends;
}

template <typename Physical>
auto endsIn(const parquet::Statistics& statistics) {
    const auto& typed = static_cast<const parquet::TypedStatistics<Physical>&>(statistics);
    return std::pair(typed.min(), typed.max());
}

std::optional<Bounds> boundsInChunk(const parquet::ColumnChunkMetaData& chunk,
                                    const parquet::ColumnDescriptor& column, const Type& type) {
    // Null also for the writers and versions whose statistics are known to be wrong.
    const auto statistics = chunk.statistics();
    if (!statistics) {
        return std::nullopt;
    }
    const bool counted = statistics->HasNullCount();
    Bounds bounds{.mayHaveNulls =
                      column.max_definition_level() > 0 && (!counted || statistics->null_count() != 0)};
    if (!statistics->HasMinMax()) {
        return counted && statistics->null_count() == chunk.num_values() ? std::optional(bounds)
                                                                         : std::nullopt;
    }
    if (column.physical_type() == parquet::Type::BYTE_ARRAY) {
        const auto [low, high] = endsIn<parquet::ByteArrayType>(*statistics);
        bounds.texts = {std::string(viewOf(low)), std::string(viewOf(high))};
        const bool usable =
            std::max(low.len, high.len) <= longestEnd && bounds.texts->low <= bounds.texts->high;
        return usable ? std::optional(bounds) : std::nullopt;
    }
    const auto [low, high] = column.physical_type() == parquet::Type::INT32
                                 ? std::pair<int64_t, int64_t>(endsIn<parquet::Int32Type>(*statistics))
                                 : endsIn<parquet::Int64Type>(*statistics);
    bounds.numbers = {low, high};
    if (column.logical_type()->is_timestamp()) {
        bounds.numbers = inUnitOf(type, column, *bounds.numbers);
    }
    return low <= high ? std::optional(bounds) : std::nullopt;
}

}  // namespace

std::optional<Bounds> boundsInFooter(const parquet::FileMetaData& footer, int leaf, const Type& type) {
    const parquet::schema::Node& field = *footer.schema()->GetColumnRoot(leaf);
    if (!field.is_primitive() || field.is_repeated() ||
        !hasTrustedOrder(*footer.schema()->Column(leaf), type)) {
        return std::nullopt;
    }
    Bounds bounds{.mayHaveNulls = false};
    try {
        for (int index = 0; index < footer.num_row_groups(); ++index) {
            const auto group = footer.RowGroup(index);
            if (group->num_rows() == 0) {
                continue;
            }
            const auto own = boundsInChunk(*group->ColumnChunk(leaf), *footer.schema()->Column(leaf), type);
            if (!own) {
                return std::nullopt;
            }
            bounds.cover(*own);
        }
    } catch (const parquet::ParquetException&) {
        return std::nullopt;  // damaged statistics are no reason to refuse the values
    }
    return bounds;
}

}  // namespace reckoner::source
