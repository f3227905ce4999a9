#include "base/json.h"
#include "format/json_rows.h"
#include "format/sample.h"

namespace reckoner::format {
namespace {

using namespace std::string_view_literals;

std::string jsonRowsOf(const Sample& sample) {
    std::string out = "[";
    appendJsonRows(out, sample.batch, sample.zone);
    return out + "]";
}

std::string csvOf(const Sample& sample) {
    const std::string file = sample.as(Format::Csv);
    EXPECT_TRUE(file.starts_with("\xEF\xBB\xBF"));
    return file.substr(3);
}

std::string tableOf(const Sample& sample) {
    std::string text;
    const auto writer =
        makeTableWriter(sample.columns, sample.zone, [&](std::string_view bytes) { text += bytes; });
    writer->write(sample.batch);
    writer->finish();
    return text;
}

TEST(JsonRows, QuotesNumbersThatABrowserWouldAlter) {
    EXPECT_EQ(
        jsonRowsOf(Sample().add("n", Kind::Integer, {1LL << 53, -(1LL << 53) - 1, 401501121320267725, null})),
        R"([[9007199254740992],["-9007199254740993"],["401501121320267725"],[null]])");
    EXPECT_EQ(jsonRowsOf(Sample()
                             .add("x", Kind::Double,
                                  {numberOfDouble(0.1), numberOfDouble(NAN), numberOfDouble(-HUGE_VAL)})
                             .add("d", Type::decimal(9, 2), {1050, -5, 0})),
              R"([[0.1,"10.50"],["NaN","-0.05"],["-Infinity","0.00"]])");
}

TEST(JsonRows, SpellsEveryOtherKind) {
    EXPECT_EQ(jsonRowsOf(Sample()
                             .in("Asia/Shanghai")
                             .add("a", Kind::String, {"张\"\n"})
                             .add("b", Kind::Boolean, {1})
                             .add("c", Kind::Date, {sampleDay})
                             .add("d", Kind::Timestamp, {sampleMoment})
                             .add("e", Kind::TimestampTz, {sampleMoment})
                             .add("f", Kind::Binary, {"\0\xFF"sv})),
              R"([["张\"\n",true,"2025-01-31","2025-01-31T15:00:00","2025-01-31T23:00:00+08:00","AP8="]])");
}

TEST(JsonRows, EmbedsOnlyValidJson) {
    EXPECT_EQ(jsonRowsOf(Sample().add("j", Kind::Json,
                                      {"{\"a\":\r\n[1]}", "[NaN]", "1],[2", "", "1\0,"sv, "\uFEFF1"})),
              "[[{\"a\":  [1]}],[\"[NaN]\"],[\"1],[2\"],[\"\"],[\"1\\u0000,\"],[\"\uFEFF1\"]]");
}

TEST(JsonLines, KeysByDistinctIdsAndAltersNothing) {
    EXPECT_EQ(Sample()
                  .add("a", Kind::String, {"=1"})
                  .add("a", Kind::Json, {"[\n1]"})
                  .add("a_2", Kind::Date, {null})
                  .as(Format::JsonLines),
              "{\"a\":\"=1\",\"a_3\":[ 1],\"a_2\":null}\n");
}

TEST(JsonLines, AnAbandonedFileEndsInABrokenLine) {
    const std::string file = counting(1000).as(Format::JsonLines, 100, false);
    ASSERT_FALSE(file.empty());
    EXPECT_NE(file.back(), '\n');
    EXPECT_FALSE(Json::accept(file.substr(file.rfind('\n'))));
}

TEST(Csv, GuardsTextButNotNumbers) {
    EXPECT_EQ(
        csvOf(Sample()
                  .add("=姓名", Kind::String, {"=1+1", "-5", " @x", "＝1", "\t1", "a=b"})
                  .add("n", Kind::Integer, {-5, 401501121320267725, 0, 1, 2, 3})),
        "'=姓名,n\r\n'=1+1,-5\r\n'-5,401501121320267725\r\n' @x,0\r\n'＝1,1\r\n\"'\t1\",2\r\na=b,3\r\n");
    EXPECT_EQ(csvOf(Sample().add("b", Kind::Binary, {"\xF8"})), "b\r\n'+A==\r\n");
}

TEST(Csv, QuotesSeparatorsAndTellsNullFromEmpty) {
    EXPECT_EQ(
        csvOf(Sample()
                  .add("a", Kind::String, {"x,\"y\"\n", "", null, "a;=1"})
                  .add("b", Type::decimal(38, 2), {powerOfTen(30) + 1, null, 0, 1})),
        "a,b\r\n\"x,\"\"y\"\"\n\",10000000000000000000000000000.01\r\n\"\",\r\n,0.00\r\n\"a;=1\",0.01\r\n");
}

TEST(Csv, ALoneNullIsNotABlankLine) {
    EXPECT_EQ(csvOf(Sample().add("a", Kind::Integer, {null})), "a\r\n\"\"\r\n");
}

TEST(Table, AlignsByDisplayWidth) {
    EXPECT_EQ(tableOf(Sample()
                          .add("姓名", Kind::String, {"张三丰", null, "NULL"})
                          .add("sum", Type::decimal(9, 2), {5, -123456, null})
                          .add("note", Kind::String, {"a\nb\x1B", "", "\u009B\xE2\x80\xA8"})),
              "姓名         sum  note\n"
              "------  --------  ------------\n"
              "张三丰      0.05  a\\nb\\u001b\n"
              "NULL    -1234.56\n"
              "\"NULL\"      NULL  \\u009b\\u2028\n");
}

TEST(Table, PrintsRowsPastThoseItMeasuredWhole) {
    const std::string text = tableOf(counting(20'000));
    EXPECT_TRUE(text.starts_with("  n\n---\n  0\n"));
    EXPECT_TRUE(text.ends_with("\n19999\n"));
    EXPECT_EQ(std::ranges::count(text, '\n'), 20'002);
}

TEST(Formats, AreFoundByNameInAnyCase) {
    EXPECT_EQ(formatNamed("XLSX").format, Format::Xlsx);
    EXPECT_THAT([] { formatNamed("xls"); },
                failsWith(Fault::InvalidRequest, "csv, xlsx, parquet, jsonl, arrow"));
}

TEST(Formats, AllStreamAndStopWhenTheSinkThrows) {
    const Sample sample = counting(10'000);
    for (const FormatFacts& facts : formats()) {
        int calls = 0;
        const auto writeMany = [&] {
            const auto writer = makeWriter(facts.format, sample.columns, {}, [&](std::string_view) {
                ++calls;
                throw Error(Fault::Cancelled, "gone");
            });
            for (int i = 0; i < 1000; ++i) {
                writer->write(sample.batch);
            }
        };
        EXPECT_THAT(writeMany, failsWith(Fault::Cancelled, "gone")) << facts.name;
        EXPECT_EQ(calls, 1) << facts.name;
    }
}

}  // namespace
}  // namespace reckoner::format
