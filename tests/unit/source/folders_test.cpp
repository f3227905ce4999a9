#include "source/fixture.h"

namespace reckoner::source {
namespace {

using Folders = Files;

TEST_F(Folders, IgnoreMarkersAndFillAddedColumnsWithNull) {
    writeParquet("t/000000_0", "SELECT 1 AS id");
    writeParquet("t/000001_0", "SELECT 'x' AS note, 2 AS ID");
    for (const char* name : {"t/_SUCCESS", "t/.000000_0.crc", "t/_temporary/0/part.parquet"}) {
        write(name, "no data");
    }
    EXPECT_EQ(read({.path = "t"}), (Lines{"id integer|note string", "1|NULL", "2|x"}));
}

TEST_F(Folders, SkipHivesEmptyBucketsAndRefuseDeltaTables) {
    writeParquet("t/000000_0", "SELECT 1 AS id");
    write("t/000001_0", "");
    EXPECT_EQ(rowsOf(load({.path = "t"})), Lines{"1"});
    write("t/_delta_log/0.json", "{}");
    EXPECT_THAT(loading({.path = "t"}), isInvalid("Delta"));
}

TEST_F(Folders, MatchNamesThatDifferOnlyInCaseWhateverTheirOrder) {
    write("t/a.csv", "id,ID\n1,2\n");
    write("t/b.csv", "ID,id\n20,10\n");
    EXPECT_EQ(rowsOf(load({.path = "t"})), (Lines{"1|2", "10|20"}));
}

TEST_F(Folders, KeepAListOfIdsBesideAmountsAsText) {
    write("t/a.csv", "amount,ids\n10.50,\"1,2\"\n3.25,\"1,20\"\n");
    EXPECT_EQ(rowsOf(load({.path = "t"})), (Lines{"10.50|1,2", "3.25|1,20"}));
}

TEST_F(Folders, MatchGlobsAtAnyDepth) {
    writeParquet("t/a.parquet", "SELECT 1 AS n");
    writeParquet("t/x/b.parquet", "SELECT 2 AS n");
    writeParquet("t/x/y/c.parquet", "SELECT 3 AS n");
    write("t/notes.txt", "hello");
    fs::create_directory_symlink(at("t"), at("t/x/loop"));
    EXPECT_EQ(rowsOf(load({.path = "t/*.parquet"})), (Lines{"1"}));
    EXPECT_EQ(rowsOf(load({.path = "./t/**/*.parquet"})), (Lines{"1", "2", "3"}));
    EXPECT_EQ(rowsOf(load({.path = folder.path() / "t/[x]/y"})), (Lines{"3"}));
    EXPECT_THAT(loading({.path = "t"}), isInvalid("t/a.parquet and t/notes.txt are of different formats"));
    EXPECT_THAT(loading({.path = "t/*.csv"}), isInvalid("no data files at t/*.csv"));
}

TEST_F(Folders, GiveAwkwardPathsToTheEngineLiterally) {
    const Lines names{"a*", "a1", "a?", "a[1]", "b\\[c", "it's here", "\xd5\xc5"};
    for (size_t i = 0; i < names.size(); ++i) {
        writeParquet("t [x]/" + names[i], std::format("SELECT {} AS n", i));
    }
    const TablePtr table = load({.path = "t [x]/../t [x]"});
    EXPECT_EQ(rowsOf(table), (Lines{"0", "1", "2", "3", "4", "5", "6"}));
    duck::Database confined({.allowedFiles = table->engineFiles()});
    EXPECT_EQ(confined.connect().rows({.sql = scanAll(*table)}).size(), names.size());
}

TEST_F(Folders, KeepPartitionValuesExact) {
    writeParquet("t/branch=007/city=New%20York/day=2025-01-15/n=5/a", "SELECT 1 AS id");
    writeParquet("t/branch=12/city=100%/day=__HIVE_DEFAULT_PARTITION__/n=-6/a", "SELECT 2 AS id");
    EXPECT_EQ(read({.path = "t"}), (Lines{"id integer|branch string|city string|day date|n integer",
                                          "1|007|New York|2025-01-15|5", "2|12|100%|NULL|-6"}));
    const TablePtr table = load({.path = "t"});
    EXPECT_EQ(rowsOf(table, "WHERE n = -6"), (Lines{"2|12|100%|NULL|-6"}));
    EXPECT_EQ(rowsOf(table, "WHERE day IS NULL OR id = 7"), (Lines{"2|12|100%|NULL|-6"}));
    EXPECT_EQ(rowsOf(table, "WHERE branch <> '12'"), (Lines{"1|007|New York|2025-01-15|5"}));
    EXPECT_EQ(rowsOf(table, "ORDER BY n LIMIT 1"), (Lines{"2|12|100%|NULL|-6"}));
}

TEST_F(Folders, GivePartitionsToFilesThatHaveTheEnginesOwnColumnNames) {
    writeParquet("t/p=1.50/a", "SELECT 9 AS file_index, 'f' AS filename");
    writeParquet("t/p=2.50/a", "SELECT 8 AS file_index, 'g' AS filename");
    EXPECT_EQ(read({.path = "t"}),
              (Lines{"file_index integer|filename string|p string", "9|f|1.50", "8|g|2.50"}));
}

TEST_F(Folders, WidenTypesWithoutLoss) {
    writeParquet("t/a",
                 "SELECT 1::TINYINT AS i, 1.5::DECIMAL(4,1) AS d, DATE '2025-01-02' AS t, [1] AS l, "
                 "{'a': 1} AS s, 3::BIGINT AS f");
    writeParquet(
        "t/b", "SELECT 70000 AS i, 7 AS d, DATE '2025-01-03' AS t, [2] AS l, {'a': 2} AS s, 4::BIGINT AS f");
    writeParquet("t/c",
                 "SELECT 5000000000 AS i, 0.125 AS d, TIMESTAMP '2025-01-04 05:00' AS t, [5000000000] AS l, "
                 "{'a': 3, 'b': 4} AS s, 0.5::DOUBLE AS f");
    EXPECT_EQ(read({.path = "t"}),
              (Lines{"i integer|d decimal(13,3)|t timestamp|l list<integer>|s json|f double",
                     R"(1|1.500|2025-01-02T00:00:00|[1]|{"a":1}|3)",
                     R"(70000|7.000|2025-01-03T00:00:00|[2]|{"a":2}|4)",
                     R"(5000000000|0.125|2025-01-04T05:00:00|[5000000000]|{"a":3,"b":4}|0.5)"}));
}

TEST_F(Folders, RefuseTypesThatDoNotWidenUntilOneIsDeclared) {
    writeParquet("t/a", "SELECT 9007199254740993 AS n");
    writeParquet("t/b", "SELECT '007' AS n");
    EXPECT_THAT(loading({.path = "t"}), isInvalid("\"n\" is integer in t/a but string in t/b"));
    EXPECT_EQ(read({.path = "t", .columns = {typed("n", Kind::String)}}),
              (Lines{"n string", "9007199254740993", "007"}));
    writeParquet("t/b", "SELECT 0.5::DOUBLE AS n");
    EXPECT_THAT(loading({.path = "t"}), isInvalid("t/a, row 1: \"9007199254740993\""));
}

TEST_F(Folders, KeepTheScanOfAPieceWhenOthersArrive) {
    writeParquet("t/day=2/a", "SELECT 1 AS id");
    const std::string before =
        load({.path = "t"})->scanSql(std::array<size_t, 2>{0, 1}, std::array<size_t, 1>{0});
    writeParquet("t/day=1/a", "SELECT 2 AS id, 3 AS more");
    const TablePtr table = load({.path = "t"});
    EXPECT_EQ(table->scanSql(std::array<size_t, 2>{0, 2}, std::array<size_t, 1>{1}), before);
    const std::string nothing = table->scanSql(indexesBelow(3), {});
    EXPECT_EQ(database.connect().describe(nothing).size(), 3);
    EXPECT_TRUE(database.connect().rows({.sql = nothing}).empty());
}

using Declarations = Files;

TEST_F(Declarations, ReadTextIntegersAndPartitionsByFormat) {
    writeParquet("t/day=20250115/a",
                 "SELECT '20250116' AS a, 20250117 AS b, 93000 AS c, '1/2/2025 03:04' AS d");
    writeParquet("t/day=20250215/a", "SELECT ' ' AS a, 0 AS b, NULL::INTEGER AS c, NULL::VARCHAR AS d");
    const FileSpec spec{
        .path = "t",
        .nullValues = {"0"},
        .columns = {formatted("day", "%Y%m%d"), formatted("A", "%Y%m%d"), formatted("b", "%Y%m%d"),
                    formatted("c", "%H%M%S"), formatted("d", "%d/%m/%Y %H:%M"), formatted("absent", "%Y")}};
    const std::string first = "2025-01-16|2025-01-17|09:30:00|2025-02-01T03:04:00|2025-01-15";
    EXPECT_EQ(read(spec),
              (Lines{"a date|b date|c time|d timestamp|day date", first, "NULL|NULL|NULL|NULL|2025-02-15"}));
    EXPECT_EQ(rowsOf(load(spec), "WHERE day BETWEEN '2025-01-01' AND '2025-01-31'"), Lines{first});
}

TEST_F(Declarations, RefuseWhatAFormatWouldMisread) {
    for (const auto& [value, format] : {std::pair{"20250230", "%Y%m%d"},
                                        {"2025115", "%Y%m%d"},
                                        {"1/2/25", "%d/%m/%Y"},
                                        {"epoch", "%d/%m/%y"}}) {
        writeParquet("a", std::format("SELECT unnest([NULL, '{}']) AS day", value));
        EXPECT_THAT(loading({.path = "a", .columns = {formatted("day", format)}}),
                    isInvalid(std::format("a, row 2: \"{}\" in column \"day\" is not a date in the `format`",
                                          value)));
    }
    EXPECT_THAT(loading({.path = "a", .columns = {formatted("day", "%Q")}}), isInvalid("a, column \"day\""));
}

TEST_F(Declarations, RetypeParquetColumnsExactly) {
    writeParquet("a",
                 "SELECT 0.1::DOUBLE AS a, ' 007' AS b, 1 AS c, TIMESTAMP '2025-01-02' AS d, 5 AS e, "
                 "'[1.10, \"x,y\", null]' AS f, '{\"k\": 1}' AS g, TIMESTAMPTZ '2025-01-02 00:00:00Z' AS h");
    EXPECT_EQ(
        read({.path = "a",
              .columns = {typed("a", Kind::Decimal), typed("b", Kind::Integer), typed("c", Kind::Boolean),
                          typed("d", Kind::Date), typed("e", Type::decimal(5, 2)), typed("f", Kind::List),
                          typed("g", Kind::Json), typed("h", Kind::Timestamp)}}),
        (Lines{"a decimal(18,1)|b integer|c boolean|d date|e decimal(5,2)|f list<string>|g json|h timestamp",
               R"(0.1|7|true|2025-01-02|5.00|["1.10","x,y",null]|{"k": 1}|2025-01-02T08:00:00)"}));
}

TEST_F(Declarations, NeverRoundOrDropAValue) {
    const auto expectRefused = [&](const std::string& good, const std::string& bad, const Type& type) {
        writeParquet("a", std::format("SELECT unnest(['{}', '{}']) AS v", good, bad));
        EXPECT_THAT(loading({.path = "a", .columns = {typed("v", type)}}),
                    isInvalid(std::format("a, row 2: \"{}\" in column \"v\"", bad)));
    };
    expectRefused("1.0", "1.5", Type::of(Kind::Integer));
    expectRefused("1", "n/a", Type::of(Kind::Integer));
    expectRefused("1.500", "10.0051", Type::decimal(9, 2));
    expectRefused("99.5", "100", Type::decimal(4, 2));
    expectRefused("1.5", "NaN", Type::of(Kind::Decimal));
    expectRefused("0.1", "9007199254740993", Type::of(Kind::Double));
    expectRefused("yes", "2", Type::of(Kind::Boolean));
    expectRefused("2025-01-01 00:00", "2025-01-01 00:01", Type::of(Kind::Date));
    expectRefused("10:00", "25:00", Type::of(Kind::Time));
    expectRefused("{}", "{", Type::of(Kind::Json));
    expectRefused("[1]", "[[1]]", Type::of(Kind::List));
}

}  // namespace
}  // namespace reckoner::source
