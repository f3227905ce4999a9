#include <arrow/io/file.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include "source/fixture.h"

namespace reckoner::source {
namespace {

using parquet::schema::GroupNode;
using parquet::schema::NodePtr;
using parquet::schema::PrimitiveNode;
using Properties = parquet::WriterProperties::Builder;

struct Leaf {
    NodePtr node;
    std::function<void(parquet::ColumnWriter&)> write;
};

template <typename Physical>
Leaf leafOf(const std::string& name, const std::vector<typename Physical::c_type>& values,
            const std::shared_ptr<const parquet::LogicalType>& logical = parquet::LogicalType::None(),
            int length = -1) {
    return {PrimitiveNode::Make(name, parquet::Repetition::REQUIRED, logical, Physical::type_num, length),
            [=](parquet::ColumnWriter& writer) {
                static_cast<parquet::TypedColumnWriter<Physical>&>(writer).WriteBatch(
                    std::ssize(values), nullptr, nullptr, values.data());
            }};
}

Leaf bytesLeaf(const std::string& name, std::initializer_list<std::string_view> values) {
    return leafOf<parquet::ByteArrayType>(name, {values.begin(), values.end()});
}

Leaf int96Leaf(int32_t julianDay, int64_t nanos) {
    parquet::Int96 moment{{0, 0, static_cast<uint32_t>(julianDay)}};
    parquet::Int96SetNanoSeconds(moment, nanos);
    return leafOf<parquet::Int96Type>("t", {moment});
}

class Parquet : public Files {
protected:
    void writeLeaves(const std::string& name, const std::vector<Leaf>& leaves,
                     const std::shared_ptr<parquet::WriterProperties>& properties = Properties().build()) {
        const auto nodes = leaves | std::views::transform(&Leaf::node) | std::ranges::to<std::vector>();
        const auto writer =
            parquet::ParquetFileWriter::Open(*arrow::io::FileOutputStream::Open(at(name)),
                                             std::static_pointer_cast<GroupNode>(GroupNode::Make(
                                                 "schema", parquet::Repetition::REQUIRED, nodes)),
                                             properties);
        parquet::RowGroupWriter* group = writer->AppendRowGroup();
        for (const Leaf& leaf : leaves) {
            leaf.write(*group->NextColumn());
        }
        writer->Close();
    }
};

TEST_F(Parquet, ReadsHadoopLz4) {
    writeLeaves("a", {leafOf<parquet::Int64Type>("n", {1, 2}), bytesLeaf("s", {"张三", ""})},
                Properties().compression(parquet::Compression::LZ4_HADOOP)->build());
    EXPECT_EQ(read({.path = "a"}), (Lines{"n integer|s string", "1|张三", "2|"}));
    EXPECT_EQ(stagedFiles(), 1);
}

TEST_F(Parquet, ReadsIntegersSplitIntoByteStreams) {
    writeLeaves("a", {leafOf<parquet::Int32Type>("n", {1, -70000})},
                Properties().disable_dictionary()->encoding(parquet::Encoding::BYTE_STREAM_SPLIT)->build());
    EXPECT_EQ(read({.path = "a"}), (Lines{"n integer", "1", "-70000"}));
}

TEST_F(Parquet, TakesBareBytesForTextIfAllAreUtf8) {
    writeLeaves("t/a", {bytesLeaf("name", {"张三"}), bytesLeaf("hash", {"\\x"})});
    EXPECT_EQ(read({.path = "t"}), (Lines{"name string|hash string", "张三|\\x"}));
    EXPECT_EQ(stagedFiles(), 0);
    writeLeaves("t/b", {bytesLeaf("name", {"x"}), bytesLeaf("hash", {"\xff"})});
    EXPECT_EQ(read({.path = "t"}), (Lines{"name string|hash binary", "张三|XHg=", "x|/w=="}));
    EXPECT_THAT(loading({.path = "t", .columns = {typed("hash", Kind::String)}}), isInvalid("t/b, row 1"));
}

TEST_F(Parquet, DecodesBareBytesInTheDeclaredEncoding) {
    writeLeaves("a", {bytesLeaf("name", {"\xd5\xc5\xc8\xfd"})});
    EXPECT_EQ(read({.path = "a", .encoding = "GBK"}), (Lines{"name string", "张三"}));
}

TEST_F(Parquet, ShowsInt96InTheProjectsZoneUnlessDeclaredLocal) {
    writeLeaves("a", {int96Leaf(2'460'691, 3'600'000'001'000)});
    EXPECT_EQ(read({.path = "a"}), (Lines{"t timestamptz", "2025-01-15T09:00:00.000001+08:00"}));
    EXPECT_EQ(read({.path = "a", .columns = {typed("t", Kind::Timestamp)}}),
              (Lines{"t timestamp", "2025-01-15T01:00:00.000001"}));
}

TEST_F(Parquet, ReadsInt96WithNegativeNanoseconds) {
    writeLeaves("a", {int96Leaf(2'460'691, -3'600'000'000'000)});
    EXPECT_EQ(read({.path = "a"}), (Lines{"t timestamptz", "2025-01-15T07:00:00+08:00"}));
}

TEST_F(Parquet, KeepsEveryDigitOfAWideDecimal) {
    const std::string huge = '\x01' + std::string(19, '\0');
    writeLeaves("a", {leafOf<parquet::ByteArrayType>("d", {std::string_view(huge), std::string_view("\xfb")},
                                                     parquet::LogicalType::Decimal(50, 2))});
    EXPECT_EQ(read({.path = "a"}),
              (Lines{"d string", "57089907708238395242331438777979805455309864.96", "-0.05"}));
}

TEST_F(Parquet, FindsNanThatStatisticsOmit) {
    writeLeaves("a", {leafOf<parquet::DoubleType>("x", {3, std::nan(""), 3})});
    EXPECT_EQ(rowsOf(load({.path = "a"}), "WHERE x <> 3"), Lines{"NaN"});
}

TEST_F(Parquet, TellsApartNamesThatDifferOnlyInCase) {
    writeLeaves("a", {bytesLeaf("a", {"1"}), bytesLeaf("A", {"2"}), bytesLeaf("", {"3"})});
    EXPECT_EQ(read({.path = "a"}), (Lines{"a string|A_2 string|column3 string", "1|2|3"}));
}

TEST_F(Parquet, AsksForTheFormatOfAnUnknownFile) {
    EXPECT_THAT(reading("000000_0", "1\x01x\n"), isInvalid("000000_0 is not a Parquet file; if it is CSV"));
}

}  // namespace
}  // namespace reckoner::source
