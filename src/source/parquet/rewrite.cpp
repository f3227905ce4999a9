#include <arrow/util/decimal.h>
#include <parquet/column_writer.h>

#include "base/time.h"
#include "source/parquet/leaves.h"
#include "source/parquet/output.h"
#include "source/text/decoder.h"

namespace reckoner::source {
namespace {

using parquet::LogicalType;
using parquet::schema::GroupNode;
using parquet::schema::NodePtr;
using parquet::schema::NodeVector;
using parquet::schema::PrimitiveNode;

NodePtr repairedLeaf(const NodePtr& leaf, Repair repair) {
    if (repair == Repair::None) {
        return leaf;
    }
    if (repair == Repair::Int96ToInstant) {
        return PrimitiveNode::Make(leaf->name(), leaf->repetition(),
                                   LogicalType::Timestamp(true, LogicalType::TimeUnit::MICROS),
                                   parquet::Type::INT64);
    }
    return PrimitiveNode::Make(leaf->name(), leaf->repetition(), LogicalType::String(),
                               parquet::Type::BYTE_ARRAY);
}

/// Takes the repairs of the group's leaves off the front of `repairs`.
NodeVector repairedFields(const GroupNode& group, std::span<const Repair>& repairs) {
    NodeVector fields;
    for (int i = 0; i < group.field_count(); ++i) {
        const NodePtr& field = group.field(i);
        if (field->is_primitive()) {
            fields.push_back(repairedLeaf(field, repairs.front()));
            repairs = repairs.subspan(1);
            continue;
        }
        const NodeVector inner = repairedFields(static_cast<const GroupNode&>(*field), repairs);
        fields.push_back(GroupNode::Make(field->name(), field->repetition(), inner, field->converted_type()));
    }
    return fields;
}

/// Wraps around as Spark does, whose far dates overflow when written and again when read.
int64_t microsOf(const parquet::Int96& moment) {
    constexpr int64_t julianDayOf1970 = 2'440'588;
    const Int128 days = static_cast<int32_t>(moment.value[2]) - julianDayOf1970;
    return static_cast<int64_t>((days * secondsPerDay * 1'000'000) + (nanosOf(moment) / 1000));
}

/// Copies one leaf column of one row group. Its levels, and so its nesting and nulls, stay as they are.
struct LeafCopy {
    parquet::RowGroupReader& group;
    int leaf;
    const parquet::ColumnDescriptor& column;
    parquet::ColumnWriter& writer;
    const ReadJob& job;

    template <typename From, typename To>
    void convert(const auto& valuesOf) const {
        readLeaf<From>(group, leaf, job.stop, [&](const auto& batch) {
            const auto values = valuesOf(batch.values);
            static_cast<parquet::TypedColumnWriter<To>&>(writer).WriteBatch(batch.levels, batch.definitions,
                                                                            batch.repetitions, values.data());
            return true;
        });
    }

    template <typename From>
    void toText(const auto& textOfValue) const {
        std::vector<std::string> texts;
        convert<From, parquet::ByteArrayType>([&](auto values) {
            texts = values | std::views::transform(textOfValue) | std::ranges::to<std::vector>();
            return texts | std::views::transform(byteArrayOf) | std::ranges::to<std::vector>();
        });
    }

    template <typename... Physical>
    void copyAsOneOf() const {
        ((column.physical_type() == Physical::type_num
              ? convert<Physical, Physical>([](auto same) { return same; })
              : void()),
         ...);
    }

    [[nodiscard]] std::string decimalText(const uint8_t* bytes, int64_t size) const {
        PARQUET_ASSIGN_OR_THROW(const auto number,
                                arrow::Decimal256::FromBigEndian(bytes, static_cast<int32_t>(size)));
        std::string digits = arrow::Decimal256(arrow::Decimal256::Abs(number)).ToIntegerString();
        if (const auto scale = static_cast<size_t>(column.type_scale()); scale > 0) {
            digits.insert(0, std::max(digits.size(), scale + 1) - digits.size(), '0');
            digits.insert(digits.size() - scale, 1, '.');
        }
        return number.IsNegative() ? '-' + digits : digits;
    }

    void decode() const {
        Decoder decoder(*job.spec.encoding);
        toText<parquet::ByteArrayType>([&](const parquet::ByteArray& value) {
            std::string text;
            std::string_view bytes = viewOf(value);
            if (!decoder.decode(bytes, text) || !bytes.empty()) {
                throw Error(Fault::InvalidData, "{}, column {}: {}", job.name, quote(column.name()),
                            badEncoding(job.spec));
            }
            return text;
        });
    }

    void run(Repair repair) const {
        using namespace parquet;
        if (repair == Repair::Int96ToInstant) {
            convert<Int96Type, Int64Type>([](auto values) {
                return values | std::views::transform(microsOf) | std::ranges::to<std::vector>();
            });
        } else if (repair == Repair::MarkAsText && job.spec.encoding) {
            decode();
        } else if (repair != Repair::DecimalToText) {
            copyAsOneOf<BooleanType, Int32Type, Int64Type, FloatType, DoubleType, ByteArrayType, FLBAType>();
        } else if (column.physical_type() == parquet::Type::BYTE_ARRAY) {
            toText<ByteArrayType>([&](const ByteArray& value) { return decimalText(value.ptr, value.len); });
        } else {
            toText<FLBAType>([&](const FLBA& value) { return decimalText(value.ptr, column.type_length()); });
        }
    }
};

}  // namespace

void rewriteParquet(parquet::ParquetFileReader& file, std::span<const Repair> repairs, const ReadJob& job) {
    const auto metadata = file.metadata();
    std::span<const Repair> unused = repairs;
    ParquetOutput output(job.stagedPath, repairedFields(*metadata->schema()->group_node(), unused));
    for (int index = 0; index < metadata->num_row_groups(); ++index) {
        const auto group = file.RowGroup(index);
        parquet::RowGroupWriter& copy = output.appendRowGroup();
        for (int leaf = 0; leaf < metadata->num_columns(); ++leaf) {
            LeafCopy{*group, leaf, *metadata->schema()->Column(leaf), *copy.NextColumn(), job}.run(
                repairs[leaf]);
        }
    }
    output.commit();
}

}  // namespace reckoner::source
