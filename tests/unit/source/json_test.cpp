#include "source/fixture.h"

namespace reckoner::source {
namespace {

using JsonFile = Files;

TEST_F(JsonFile, FindsTheRecords) {
    const Lines expected{"a integer|b string", "1|NULL", "2|x"};
    for (const char* content : {
             R"([{"a": 1}, {"b": "x", "a": 2}])",
             R"({"meta": {"a": [{"z": 0}]}, "tags": [], "data": [{"a": 1}, {"a": 2, "b": "x"}], "count": 2})",
             "\ufeff{\"a\": 1, \"b\": null}\r\n\r\n{\"a\": 2, \"b\": \"x\"}",
         }) {
        EXPECT_EQ(read("a.json", content), expected) << content;
    }
    EXPECT_EQ(read("a.json", R"({"a": 1})"), (Lines{"a integer", "1"}));
    EXPECT_EQ(read("a.jsonl", R"({"a": [{"b": 1}]})"), (Lines{"a json", R"([{"b":1}])"}));
    EXPECT_THAT(reading("a.json", R"({"a": [{}], "b": [{}]})"), isInvalid("both \"a\" and \"b\""));
}

TEST_F(JsonFile, KeepsNumbersExactAndStringsAsText) {
    EXPECT_EQ(
        read("a.jsonl",
             R"({"d": 12345678901234567.89, "r": 1.234, "i": 62220212345678901234, "s": "12", "e": ""}
                                 {"d": "0.10", "r": 2, "i": 1, "s": "13", "e": "2025-01-15"})"),
        (Lines{"d decimal(38,2)|r decimal(18,3)|i integer(38,0)|s string|e date",
               "12345678901234567.89|1.234|62220212345678901234|12|NULL", "0.10|2.000|1|13|2025-01-15"}));
    EXPECT_EQ(read("a.jsonl", R"({"v": 1.5} {"v": "1.234,5"})", {.decimalMark = ','}),
              (Lines{"v decimal(18,1)", "1.5", "1234.5"}));
}

TEST_F(JsonFile, MakesListsAndJsonOfNestedValues) {
    EXPECT_EQ(
        read(
            "a.jsonl",
            R"({"n": [12345678901234567.89, null], "s": ["a,\"]", "null", ""], "o": {"k": [1.10, {}]}, "m": 1}
                                 {"n": [], "s": null, "o": [[1], "x:"], "m": [true]})"),
        (Lines{"n list<decimal(38,2)>|s list<string>|o json|m string",
               R"(["12345678901234567.89",null]|["a,\"]","null",""]|{"k":[1.10,{}]}|1)",
               R"([]|NULL|[[1],"x:"]|[true])"}));
}

TEST_F(JsonFile, TakesAKeyThatFirstAppearsLate) {
    std::string content;
    for (int row = 0; row < 130'000; ++row) {
        content += "{\"a\":1}\n";
    }
    write("a.jsonl", content + R"({"a": 2, "late": true})");
    const TablePtr table = load({.path = "a.jsonl"});
    EXPECT_EQ(table->pieces()[0].rows, 130'001);
    EXPECT_EQ(rowsOf(table, "WHERE late IS NOT NULL"), Lines{"2|true"});
}

TEST_F(JsonFile, NamesTheLineOfAFault) {
    EXPECT_THAT(reading("a.jsonl", "{\"a\": 1}\n{\"a\": tru}\n"),
                isInvalid("a.jsonl, line 2: this is not valid JSON"));
    EXPECT_THAT(reading("a.json", "[{\"a\": 1},\n{\"a\": 2}"), isInvalid("line 2: this is not valid JSON"));
    EXPECT_THAT(reading("a.json", "[{\"a\": 1},\n5]"), isInvalid("line 2: each row must be a JSON object"));
    EXPECT_THAT(reading("a.json", "[[1]]"), isInvalid("each row must be a JSON object"));
    EXPECT_THAT(reading("a.json", R"([{"a": 1, "a": 2}])"), isInvalid("the key \"a\" twice"));
    EXPECT_THAT(reading("a.jsonl", "{\"a\":" + std::string(1000, '[')), isInvalid("deeper than the limit"));
}

}  // namespace
}  // namespace reckoner::source
