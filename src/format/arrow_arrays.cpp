#include "format/arrow_arrays.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/builder_time.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/util/decimal.h>

#include "base/error.h"
#include "base/text.h"
#include "format/list_items.h"

namespace reckoner::format {
namespace {

std::shared_ptr<arrow::DataType> arrowTypeOf(const Type& type, const TimeZone& zone) {
    const auto unit = type.scale == 9 ? arrow::TimeUnit::NANO : arrow::TimeUnit::MICRO;
    switch (type.kind) {
        case Kind::String:
        case Kind::Json:
            return arrow::utf8();
        case Kind::Integer:
            return type.precision == 0 ? arrow::int64() : arrow::decimal128(type.precision, 0);
        case Kind::Decimal:
            return arrow::decimal128(type.precision, type.scale);
        case Kind::Double:
            return arrow::float64();
        case Kind::Boolean:
            return arrow::boolean();
        case Kind::Date:
            return arrow::date32();
        case Kind::Time:
            return arrow::time64(unit);
        case Kind::Timestamp:
            return arrow::timestamp(unit);
        case Kind::TimestampTz:
            return arrow::timestamp(unit, std::string(zone.name()));
        case Kind::Binary:
            return arrow::binary();
        case Kind::List:
            return arrow::list(arrowTypeOf(*type.element, zone));
    }
    std::unreachable();
}

/// Appends the values of one column, and of the lists in it.
class ValueAppender {
public:
    explicit ValueAppender(std::string_view columnId) : columnId_(columnId) {}

    arrow::Status number(arrow::ArrayBuilder& builder, const Type& type, Int128 value) const {
        const auto narrow = static_cast<int64_t>(value);
        switch (type.kind) {
            case Kind::Double:
                return static_cast<arrow::DoubleBuilder&>(builder).Append(doubleOfNumber(value));
            case Kind::Boolean:
                return static_cast<arrow::BooleanBuilder&>(builder).Append(value != 0);
            case Kind::Date:
                return static_cast<arrow::Date32Builder&>(builder).Append(static_cast<int32_t>(value));
            case Kind::Time:
                return static_cast<arrow::Time64Builder&>(builder).Append(narrow);
            case Kind::Timestamp:
            case Kind::TimestampTz:
                return static_cast<arrow::TimestampBuilder&>(builder).Append(narrow);
            default:
                return type.precision == 0 ? static_cast<arrow::Int64Builder&>(builder).Append(narrow)
                                           : decimal(builder, value);
        }
    }

    arrow::Status bytes(arrow::ArrayBuilder& builder, const Type& type, std::string_view value) const {
        if (type.kind != Kind::List) {
            return static_cast<arrow::BinaryBuilder&>(builder).Append(value);
        }
        auto& list = static_cast<arrow::ListBuilder&>(builder);
        ARROW_RETURN_NOT_OK(list.Append());
        for (const std::string_view text : listItems(value)) {
            ARROW_RETURN_NOT_OK(item(*list.value_builder(), *type.element, text));
        }
        return arrow::Status::OK();
    }

private:
    arrow::Status item(arrow::ArrayBuilder& builder, const Type& type, std::string_view text) const {
        if (text == "null") {
            return builder.AppendNull();
        }
        return type.holdsBytes() ? bytes(builder, type, bytesOfItem(text, type))
                                 : number(builder, type, numberOfItem(text, type));
    }

    arrow::Status decimal(arrow::ArrayBuilder& builder, Int128 value) const {
        constexpr Int128 limit = powerOfTen(38);
        if (value <= -limit || value >= limit) {
            throw Error(Fault::InvalidData,
                        "{} has an integer of 39 digits, which Parquet and Arrow cannot hold; export it as "
                        "csv or jsonl",
                        quote(columnId_));
        }
        return static_cast<arrow::Decimal128Builder&>(builder).Append(
            arrow::Decimal128(static_cast<int64_t>(value >> 64), static_cast<uint64_t>(value)));
    }

    std::string_view columnId_;
};

}  // namespace

void throwIfFailed(const arrow::Status& status) {
    if (!status.ok()) {
        throw Error(status.IsOutOfMemory() ? Fault::OutOfResources : Fault::Internal, "cannot export: {}",
                    status.message());
    }
}

ArrowRows::ArrowRows(std::vector<Column> columns, const TimeZone& zone) : columns_(std::move(columns)) {
    arrow::FieldVector fields;
    for (const Column& column : columns_) {
        fields.push_back(arrow::field(column.id, arrowTypeOf(column.type, zone)));
        builders_.push_back(
            valueOrThrow(arrow::MakeBuilder(fields.back()->type(), arrow::system_memory_pool())));
    }
    schema_ = arrow::schema(std::move(fields));
}

ArrowRows::~ArrowRows() = default;

void ArrowRows::add(const Batch& batch) {
    for (size_t i = 0; i < columns_.size() && batch.rows > 0; ++i) {
        const Vector& values = batch.columns[i];
        const Type& type = columns_[i].type;
        const ValueAppender append(columns_[i].id);
        arrow::ArrayBuilder& builder = *builders_[i];
        for (size_t row = 0; row < batch.rows; ++row) {
            if (values.nulls[row] != 0) {
                throwIfFailed(builder.AppendNull());
            } else if (type.holdsBytes()) {
                throwIfFailed(append.bytes(builder, type, values.bytes[row]));
                bytes_ += values.bytes[row].size();
            } else {
                throwIfFailed(append.number(builder, type, values.numbers[row]));
            }
        }
        bytes_ += batch.rows * sizeof(int64_t);
    }
    rows_ += static_cast<int64_t>(batch.rows);
}

std::shared_ptr<arrow::RecordBatch> ArrowRows::take() {
    arrow::ArrayVector arrays;
    for (const auto& builder : builders_) {
        arrays.push_back(valueOrThrow(builder->Finish()));
    }
    bytes_ = 0;
    return arrow::RecordBatch::Make(schema_, std::exchange(rows_, 0), std::move(arrays));
}

}  // namespace reckoner::format
