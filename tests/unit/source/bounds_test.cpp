#include "fixture.h"

namespace reckoner::source {
namespace {

/// For each piece, whether it may match, such as "010".
std::string matches(const TablePtr& table, size_t column, const Condition& condition) {
    std::string flags;
    for (size_t piece = 0; piece < table->pieces().size(); ++piece) {
        flags += table->mayMatch(piece, column, condition) ? '1' : '0';
    }
    return flags;
}

Condition between(Int128 low, Int128 high) {
    return {.values = numberSet({{low, high}})};
}

constexpr int64_t newYear2025 = 20'089;

using PieceBounds = Files;

TEST_F(PieceBounds, ComeFromPartitionsInTheirDeclaredType) {
    for (const char* day :
         {"20250101/city=Oslo", "20250102/city=Rome", "__HIVE_DEFAULT_PARTITION__/city=Rome"}) {
        writeParquet(std::format("t/day={}/0", day), "SELECT 1 AS n");
    }
    const TablePtr table = load({.path = "t", .columns = {formatted("day", "%Y%m%d")}});
    EXPECT_EQ(matches(table, 1, between(newYear2025, newYear2025)), "100");
    EXPECT_EQ(matches(table, 1, Condition::isNull()), "001");
    EXPECT_EQ(matches(table, 2, Condition::isNotNull()), "111");
    EXPECT_EQ(matches(table, 2, {.values = TextSet{{"Rome"}}, .negated = true, .matchesNull = true}), "100");
    EXPECT_EQ(matches(table, 2, {.values = TextSearch{"rom"}}), "111");
    EXPECT_EQ(table->rangeOf(1, 1), (NumberRange{newYear2025 + 1, newYear2025 + 1}));
}

TEST_F(PieceBounds, ComeFromStagedTextAndCheckedFormats) {
    write("c/a.csv", "at\n2025-01-03\n2025-01-01\n");
    EXPECT_EQ(load({.path = "c"})->rangeOf(0, 0), (NumberRange{newYear2025, newYear2025 + 2}));
    // As text, these sort the other way round.
    writeParquet("p/0", "SELECT unnest(['01022025', '31012025']) AS day");
    const TablePtr table = load({.path = "p", .columns = {formatted("day", "%d%m%Y")}});
    EXPECT_EQ(table->rangeOf(0, 0), (NumberRange{newYear2025 + 30, newYear2025 + 31}));
}

TEST_F(PieceBounds, AreNotTakenFromStatisticsOfAnotherTypeOrOfDoubles) {
    writeParquet("t/0", "SELECT unnest(['9', '10']) AS n, unnest([3, 'nan'::DOUBLE]) AS x");
    writeParquet("t/1", "SELECT '1' AS n, 3::DOUBLE AS x, 1 AS added");
    const TablePtr table = load({.path = "t", .columns = {typed("n", Kind::Integer)}});
    EXPECT_TRUE(table->mayMatch(0, 0, between(9, 9)));
    Condition other = between(numberOfDouble(3), numberOfDouble(3));
    other.negated = true;
    EXPECT_TRUE(table->mayMatch(0, 1, other));
    EXPECT_EQ(rowsOf(table, "WHERE x <> 3"), Lines{"10|NaN|NULL"});
    EXPECT_EQ(matches(table, 2, Condition::isNotNull()), "01");
}

TEST_F(PieceBounds, HoldExactlyTheValuesOfEachParquetType) {
    const Lines values = {"v",
                          "v::BIGINT * 10000000000",
                          "(v / 100)::DECIMAL(9, 2)",
                          "DATE '1970-01-01' + v",
                          "epoch_ms(v::BIGINT)::TIMESTAMP_MS",
                          "make_timestamp_ns(v::BIGINT)",
                          "make_timestamptz(v::BIGINT)",
                          "if(v < 0, 'a', '张') || v"};
    for (int file = 0; file < 6; ++file) {
        writeParquet(
            std::format("t/{}", file),
            std::format(
                "SELECT {} FROM (SELECT if(range % 6 < {}, NULL, {} + range)::INTEGER AS v FROM range(5))",
                join(values, ", "), file, (file * 37) - 77));
    }
    const TablePtr table = load({.path = "t"});
    for (const auto [piece, column] :
         std::views::cartesian_product(indexesBelow(6), indexesBelow(values.size()))) {
        const std::string sql =
            std::format("SELECT min(v), max(v) FROM ({}) t(v)", table->scanSql({&column, 1}, {&piece, 1}));
        EXPECT_EQ(table->mayMatch(piece, column, Condition::isNull()), piece > 0) << sql;
        EXPECT_EQ(table->mayMatch(piece, column, Condition::isNotNull()), piece < 5) << sql;
        database.connect().query({.sql = sql}, [&](const Batch& ends) {
            const Vector& low = ends.columns[0];
            const Vector& high = ends.columns[1];
            if (low.nulls[0] != 0) {
                return;
            }
            Condition all = low.type.holdsBytes()
                                ? Condition{TextRange{TextBound{std::string(low.bytes[0])},
                                                      TextBound{std::string(high.bytes[0])}}}
                                : between(low.numbers[0], high.numbers[0]);
            for (const Vector* end : {&low, &high}) {
                const Condition equal = end->type.holdsBytes()
                                            ? Condition{TextSet{{std::string(end->bytes[0])}}}
                                            : between(end->numbers[0], end->numbers[0]);
                EXPECT_TRUE(table->mayMatch(piece, column, equal)) << sql;
            }
            all.negated = true;
            EXPECT_FALSE(table->mayMatch(piece, column, all)) << sql;
        });
    }
}

}  // namespace
}  // namespace reckoner::source
