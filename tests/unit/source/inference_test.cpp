#include "source/fixture.h"

namespace reckoner::source {
namespace {

class Inference : public Files {
protected:
    /// Reads the values as a CSV column, and gives `type: value, value`.
    std::string infer(const Lines& values, FileSpec spec = {}) {
        spec.delimiter = "\t";
        const Lines lines = read("a.csv", "v\n" + join(values, "\n"), std::move(spec));
        return lines.front().substr(2) + ": " + join(std::span(lines).subspan(1), ", ");
    }
};

TEST_F(Inference, KeepsAsTextWhatNoTypeHoldsExactly) {
    for (const Lines& values : std::vector<Lines>{
             {"007147", "12"},
             {"62220212345678901234", "1"},
             {"9223372036854775808"},
             {"+8613800138000"},
             {"138 001 380"},
             {"12E3"},
             {"(1)", "2"},
             {"192.168.100.200"},
             {"0.1234567890123456789012345678901234567891"},
             {"1,5", "2.5"},
             {"Nan"},
             {"1", "n/a"},
             {"Y", "N"},
             {"2025-02-30"},
             {"1/2/24"},
             {"13/01/2024", "01/13/2024"},
             {"2025-01-01T00:00Z", "2025-01-01T00:00"},
             {"9999-01-01T00:00:00.123456789"},
             {"24:00"},
         }) {
        EXPECT_EQ(infer(values), "string: " + join(values, ", "));
    }
}

TEST_F(Inference, ReadsNumbersExactly) {
    EXPECT_EQ(infer({"401501121320267725", "-9223372036854775808", "0"}),
              "integer: 401501121320267725, -9223372036854775808, 0");
    EXPECT_EQ(infer({"12345678901234567890.12", "+.5"}), "decimal(38,2): 12345678901234567890.12, 0.50");
    EXPECT_EQ(infer({"1.5e-3", "2.5E+2"}), "decimal(18,4): 0.0015, 250.0000");
    EXPECT_EQ(infer({"1.5e+3", "2"}), "integer: 1500, 2");
    EXPECT_EQ(infer({"1,234.5", "(1,000.0)", "1'000"}), "decimal(18,1): 1234.5, -1000.0, 1000.0");
    EXPECT_EQ(infer({"1.234,5", "-1 000,0", "1\u00a0000"}), "decimal(18,1): 1234.5, -1000.0, 1000.0");
    EXPECT_EQ(infer({"1,234,567", "1,234"}), "integer: 1234567, 1234");
    EXPECT_EQ(infer({"0.30000000000000004", "1"}), "double: 0.30000000000000004, 1");
    EXPECT_EQ(infer({"1.5", "NaN", "-inf"}), "double: 1.5, NaN, -Infinity");
    EXPECT_EQ(infer({"1", "n/a"}, {.nullValues = {"n/a"}}), "integer: 1, NULL");
    EXPECT_EQ(infer({"62220212345678901234"}, {.columns = {typed("v", Kind::Integer)}}),
              "integer(38,0): 62220212345678901234");
}

TEST_F(Inference, SumsAmountsExactly) {
    write("a.csv", "amount\n0.10\n0.20\n");
    const TablePtr table = load({.path = "a.csv"});
    EXPECT_EQ(
        database.connect().rows({.sql = std::format("SELECT sum(amount) FROM ({})", scanAll(*table))})[0][0],
        "0.30");
}

TEST_F(Inference, AsksAboutAnAmbiguousMark) {
    EXPECT_THAT([&] { infer({"5", "1.234"}); },
                isInvalid("a.csv, line 3: \"1.234\" in column \"v\" is ambiguous"));
    EXPECT_THAT([&] { infer({"1,234"}); }, isInvalid("`decimalMark`"));
    EXPECT_EQ(infer({"1.234"}, {.decimalMark = '.'}), "decimal(18,3): 1.234");
    EXPECT_EQ(infer({"1.234"}, {.decimalMark = ','}), "integer: 1234");
    EXPECT_EQ(infer({"1.234", "0.125"}), "decimal(18,3): 1.234, 0.125");
    EXPECT_EQ(read("a.csv", "a;b\n1.234;1,5\n"), (Lines{"a integer|b decimal(18,1)", "1234|1.5"}));
}

TEST_F(Inference, ReadsDatesAndTimes) {
    for (const char* date :
         {"2025-01-15", "2025-1-15", "2025/01/15", "2025.1.15", "2025年1月15日", "15/1/2025", "01/15/2025",
          "15-01-2025", "01-15-2025", "15.01.2025", "15 Jan 2025", "15-JAN-2025", "15 January 2025",
          "Jan 15, 2025", "January 15, 2025", "Jan 15 2025", "January 15 2025"}) {
        EXPECT_EQ(infer({date}), "date: 2025-01-15") << date;
    }
    EXPECT_EQ(infer({"2025-01-15", "2025-01-15 9:30"}),
              "timestamp: 2025-01-15T00:00:00, 2025-01-15T09:30:00");
    EXPECT_EQ(infer({"1/15/2025 12:05 am", "1/15/2025 1:05:09 PM", "1/15/2025 13:05:09.5"}),
              "timestamp: 2025-01-15T00:05:00, 2025-01-15T13:05:09, 2025-01-15T13:05:09.500");
    EXPECT_EQ(infer({"2025-01-15T00:00:00.123456789"}), "timestamp(9): 2025-01-15T00:00:00.123456789");
    EXPECT_EQ(infer({"2025-01-15T00:00Z", "2025-01-15 05:30:00+0530"}),
              "timestamptz: 2025-01-15T08:00:00+08:00, 2025-01-15T08:00:00+08:00");
    EXPECT_EQ(infer({"09:30", "9:30:05"}), "time: 09:30:00, 09:30:05");
    EXPECT_EQ(infer({"TRUE", "false"}), "boolean: true, false");
    EXPECT_EQ(infer({"20250115"}), "integer: 20250115");
    EXPECT_EQ(infer({"20250115"}, {.columns = {typed("v", Kind::Date)}}), "date: 2025-01-15");
    EXPECT_EQ(infer({"2025-01-15 08:00"}, {.columns = {typed("v", Kind::TimestampTz)}}),
              "timestamptz: 2025-01-15T08:00:00+08:00");
}

TEST_F(Inference, AsksAboutAmbiguousDates) {
    const Lines dates{"03/04/2024", "05/06/2024"};
    EXPECT_THAT([&] { infer(dates); },
                isInvalid("a.csv, line 2: \"03/04/2024\" in column \"v\" is ambiguous"));
    EXPECT_THAT([&] { infer(dates); }, isInvalid("`format` \"%d/%m/%Y\" or \"%m/%d/%Y\""));
    EXPECT_EQ(infer(dates, {.columns = {formatted("v", "%d/%m/%Y")}}), "date: 2024-04-03, 2024-06-05");
    EXPECT_THAT([&] { infer({"", "3/4/2024", "x"}, {.columns = {formatted("v", "%d/%m/%Y")}}); },
                isInvalid("a.csv, line 4: \"x\""));

    write("t/a.csv", "v\n03/04/2024\n");
    write("t/b.csv", "v\n03/24/2024\n");
    EXPECT_EQ(read({.path = "t"}), (Lines{"v date", "2024-03-04", "2024-03-24"}));
}

TEST_F(Inference, GivesAnEmptyColumnItsDeclaredType) {
    for (const std::string_view name : kindNames()) {
        const Kind kind = *kindNamed(name);
        write("a.csv", "n,v\n1,\n");
        const TablePtr table = load({.path = "a.csv", .columns = {typed("v", kind)}});
        EXPECT_EQ(table->columns()[1].type.kind, kind);
        EXPECT_EQ(rowsOf(table), Lines{"1|NULL"});
    }
}

}  // namespace
}  // namespace reckoner::source
