#include <arrow/array.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>

#include "format/sample.h"

namespace reckoner::format {
namespace {

class Columnar : public ::testing::TestWithParam<Format> {
protected:
    static arrow::Result<std::shared_ptr<arrow::Table>> read(std::string file) {
        const auto input =
            std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(std::move(file)));
        if (GetParam() == Format::Arrow) {
            ARROW_ASSIGN_OR_RAISE(const auto reader, arrow::ipc::RecordBatchStreamReader::Open(input));
            return reader->ToTable();
        }
        ARROW_ASSIGN_OR_RAISE(const auto reader,
                              parquet::arrow::OpenFile(input, arrow::default_memory_pool()));
        return reader->ReadTable();
    }

    static void expectColumn(const Type& type, const std::vector<SampleValue>& values,
                             const std::shared_ptr<arrow::DataType>& arrowType, std::string_view json) {
        const auto table =
            read(Sample().in("Asia/Shanghai").add("c", type, values).as(GetParam())).ValueOrDie();
        const arrow::Array& actual = *table->column(0)->chunk(0);
        const auto expected = arrow::json::ArrayFromJSONString(arrowType, json).ValueOrDie();
        EXPECT_TRUE(actual.Equals(*expected, arrow::EqualOptions().nans_equal(true)))
            << type.describe() << " gave " << actual.type()->ToString() << actual.ToString();
    }

    static void expectList(const Type& element, std::string_view list,
                           const std::shared_ptr<arrow::DataType>& arrowElement, std::string_view json) {
        expectColumn(Type::listOf(element), {list, null, "[]"}, arrow::list(arrowElement),
                     std::format("[{},null,[]]", json));
    }
};

constexpr auto microUnit = arrow::TimeUnit::MICRO;

TEST_P(Columnar, KeepsTypesAndValues) {
    expectColumn(Type::of(Kind::String), {"=1+1", "", null}, arrow::utf8(), R"(["=1+1","",null])");
    expectColumn(Type::of(Kind::Integer), {401501121320267725, null}, arrow::int64(),
                 "[401501121320267725,null]");
    expectColumn({.kind = Kind::Integer, .precision = 38}, {-powerOfTen(20)}, arrow::decimal128(38, 0),
                 R"(["-100000000000000000000"])");
    expectColumn(Type::decimal(9, 2), {-1050}, arrow::decimal128(9, 2), R"(["-10.50"])");
    expectColumn(Type::of(Kind::Double), {numberOfDouble(-0.1), numberOfDouble(NAN)}, arrow::float64(),
                 "[-0.1,NaN]");
    expectColumn(Type::of(Kind::Boolean), {1, 0}, arrow::boolean(), "[true,false]");
    expectColumn(Type::of(Kind::Date), {-1}, arrow::date32(), "[-1]");
    expectColumn(Type::of(Kind::Time), {5}, arrow::time64(microUnit), "[5]");
    expectColumn({.kind = Kind::Timestamp, .scale = 9}, {1}, arrow::timestamp(arrow::TimeUnit::NANO), "[1]");
    expectColumn(Type::of(Kind::TimestampTz), {1}, arrow::timestamp(microUnit, "Asia/Shanghai"), "[1]");
    expectColumn(Type::of(Kind::Binary), {"ab"}, arrow::binary(), R"(["ab"])");
}

TEST_P(Columnar, ListsAreLists) {
    expectList(Type::of(Kind::String), R"(["a,\"]\\",null,"null"])", arrow::utf8(),
               R"(["a,\"]\\",null,"null"])");
    expectList(Type::listOf(Type::of(Kind::Integer)), R"([[1,"401501121320267725"],null,[]])",
               arrow::list(arrow::int64()), "[[1,401501121320267725],null,[]]");
    expectList(Type::decimal(9, 2), R"(["-0.50"])", arrow::decimal128(9, 2), R"(["-0.50"])");
    expectList(Type::of(Kind::Double), R"([1.5,"NaN","-Infinity"])", arrow::float64(), "[1.5,NaN,-Inf]");
    expectList(Type::of(Kind::Boolean), "[true,false]", arrow::boolean(), "[true,false]");
    expectList(Type::of(Kind::Date), R"x(["1969-12-31","0001-12-31 (BC)","10000-01-01","-infinity"])x",
               arrow::date32(), "[-1,-719163,2932897,-2147483647]");
    expectList(Type::of(Kind::Time), R"(["00:00:01.5"])", arrow::time64(microUnit), "[1500000]");
    expectList(Type::of(Kind::TimestampTz), R"(["1970-01-01T07:59:59.25+08"])",
               arrow::timestamp(microUnit, "Asia/Shanghai"), "[-750000]");
    expectList(Type::of(Kind::Binary), R"(["YWI="])", arrow::binary(), R"(["ab"])");
    expectList(Type::of(Kind::Json), R"([{"a":NaN,"b":[1,2]}])", arrow::utf8(),
               R"(["{\"a\":NaN,\"b\":[1,2]}"])");
}

TEST_P(Columnar, AnEmptyResultKeepsItsColumns) {
    const auto table =
        read(Sample().add("a", Kind::Date, {}).add("a", Kind::String, {}).as(GetParam())).ValueOrDie();
    EXPECT_EQ(table->num_rows(), 0);
    EXPECT_THAT(table->ColumnNames(), ::testing::ElementsAre("a", "a_2"));
}

TEST_P(Columnar, OnlyAFinishedFileReads) {
    const Sample sample = counting(10'000);
    EXPECT_EQ(read(sample.as(GetParam(), 300)).ValueOrDie()->num_rows(), 3'000'000);
    const std::string abandoned = sample.as(GetParam(), 300, false);
    EXPECT_FALSE(abandoned.empty());
    EXPECT_FALSE(read(abandoned).ok());
}

TEST_P(Columnar, RefusesAnIntegerThatItCannotHold) {
    const Sample sample = Sample().add("big", {.kind = Kind::Integer, .precision = 38}, {maxNumber});
    EXPECT_THAT([&] { return sample.as(GetParam()); }, failsWith(Fault::InvalidData, "\"big\""));
}

INSTANTIATE_TEST_SUITE_P(Formats, Columnar, ::testing::Values(Format::Parquet, Format::Arrow));

}  // namespace
}  // namespace reckoner::format
