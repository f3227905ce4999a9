#include "dialect/duckdb/printer.h"
#include "plan/functions.h"
#include "semantic/binder.h"
#include "support.h"

namespace reckoner::semantic {
namespace {

class Expressions : public ::testing::Test {
protected:
    static constexpr std::string_view sample =
        R"((SELECT 7 AS n, 10.50 AS amount, 'O''Neil 张' AS "full name", DATE '2025-01-31' AS day, [3, 1, 2] AS items,
                   {'a': 1} AS nested, '{"k": {"j": [5]}}' AS doc, NULL::INTEGER AS nothing) AS t)";

    Expressions() {
        for (const duck::ResultColumn& column : connection_.describe(std::format("FROM {}", sample))) {
            dataset_.fields.push_back({.name = column.name, .column = column});
        }
    }

    /// Its type and value.
    duck::TextRow evaluate(const std::string& sql) {
        return connection_
            .rows({.sql = std::format("SELECT typeof({0}), ({0})::VARCHAR FROM {1}", sql, sample)})
            .front();
    }

    std::string printed(const std::string& sql) {
        return dialect::duckdb::Printer().expression(binder_.bind(sql, scope_));
    }

    catalog::Diagnostics define(const std::string& yaml) {
        std::map<catalog::ResourceKey, catalog::Diagnostics> problems;
        binder_.define(catalog::readResources("functions.yaml", yaml).resources, problems);
        return problems | std::views::values | std::views::join | std::ranges::to<std::vector>();
    }

    duck::Connection& connection() { return connection_; }

private:
    duck::Database database_;
    duck::Connection connection_ = database_.connect();
    Binder binder_{connection_};
    Dataset dataset_{.name = "t"};
    Scope scope_{.datasets = {{.qualifier = "t", .alias = "t", .dataset = &dataset_}}};
};

TEST_F(Expressions, MeanWhatDuckDbMakesOfTheirText) {
    for (const char* sql : {"1 - (2 - n) * -3 % 4",
                            "- -n",
                            "2 ^ 3 ** 2",
                            "n // 2",
                            "n / 0",
                            "amount * 1.10",
                            "5.",
                            ".5",
                            "1e3",
                            "-0.0",
                            "12345678901234567890123",
                            "1234567890123456789012.345",
                            "-9223372036854775808",
                            "n << 2 | 1 & ~n",
                            "t.\"full name\" || '''' || T.N",
                            "\"FULL NAME\" like 'O%'",
                            "\"full name\" not ilike '%!%' escape '!'",
                            "\"full name\" similar to 'O.*'",
                            "\"full name\" glob 'O*'",
                            "\"full name\".upper().reverse()",
                            "n between 1 and 7",
                            "n not between nothing and 3",
                            "n in (1, nothing)",
                            "n not in (1, 2)",
                            "3 in items",
                            "not n > 1 or true and false",
                            "nothing is null",
                            "nothing is not distinct from n",
                            "(n > 1) is not true",
                            "case n when 7 then 'a' end",
                            "case when nothing > 1 then 1 when n > 1 then 2 else 3 end",
                            "if(n > 1, 1, 2.5)",
                            "coalesce(nothing, n)",
                            "ifnull(nothing, 2)",
                            "nullif(n, 7)",
                            "try('x'::int)",
                            "try_cast('x' as date)",
                            "n::decimal",
                            "n::numeric(5)",
                            "amount::real",
                            "n::varchar(3)",
                            "items::bigint[]",
                            "doc::json",
                            "day + 1",
                            "day - interval 1 month",
                            "day + interval '90 minutes'",
                            "date '2024-02-29' - day",
                            "extract(year from day)",
                            "day::timestamp at time zone 'Asia/Tokyo'",
                            "timestamptz '2025-01-01 00:00:00+08'",
                            "time '10:00'",
                            "substring(\"full name\" from 2 for 3)",
                            "position('N' in \"full name\")",
                            "trim(leading 'O' from \"full name\")",
                            "items[1]",
                            "items[2:]",
                            "items[:2]",
                            "items[:-:-1]",
                            "[n, 1][1]",
                            "array[1, 2]",
                            "nested.a",
                            "t.nested.a + 1",
                            "({'x y': n}).\"x y\"",
                            "doc->'k'->>'j'",
                            "doc->>'$.k.j[0]'",
                            "list_transform(items, lambda x, i: x * i + n)",
                            "list_filter(items, x -> x > 1)",
                            "[x + 1 for x in items if x > 1]",
                            "n -- a comment\n + 1"}) {
        EXPECT_EQ(evaluate(printed(sql)), evaluate(std::string(sql))) << sql;
    }
}

TEST_F(Expressions, RefuseWhatIsNotOneRowsValue) {
    for (const char* sql :
         {"(select 1)", "n from t", "n, n", "n as x", "n where true", "1; select 2", "sum(n)", "random()",
          "row_number() over ()", "getenv('HOME')", "current_setting('threads')", "unnest(items)", "$1", "*",
          "n collate nocase", "n +", "user.region", "1 union select 2"}) {
        EXPECT_THAT([&] { printed(sql); }, failsWith(Fault::InvalidProject)) << sql;
    }
}

TEST_F(Expressions, EveryAllowedFunctionExistsAndDependsOnItsArgumentsAlone) {
    std::map<std::string, bool> isPure;
    for (const duck::TextRow& row :
         connection().rows({.sql = "SELECT function_name, bool_and(coalesce(stability, 'CONSISTENT') = "
                                   "'CONSISTENT') FROM duckdb_functions() "
                                   "WHERE function_type IN ('scalar', 'macro') GROUP BY ALL"})) {
        isPure[*row[0]] = row[1] == "true";
    }
    for (const std::string& name : plan::allowedFunctions()) {
        EXPECT_TRUE(isPure[name] || name == "error") << name;
    }
}

TEST_F(Expressions, FunctionsDoNotCaptureTheirCallersNames) {
    EXPECT_THAT(define("{kind: function, name: addTo, parameters: [all_of, n], sql: 'list_transform(all_of, "
                       "x -> x + n)'}"),
                ::testing::IsEmpty());
    EXPECT_EQ(evaluate(printed("list_transform([10], x -> ADDTO(items, x + n))"))[1], "[[20, 18, 19]]");
}

TEST_F(Expressions, FunctionsThatNeverEndOrExplodeAreRefused) {
    std::string yaml =
        "- {kind: function, name: loop, parameters: [x], sql: loop(x)}\n- {kind: function, name: f0, "
        "parameters: [x], sql: x + x}\n";
    for (int i = 1; i < 12; ++i) {
        yaml +=
            std::format("- {{kind: function, name: f{0}, parameters: [x], sql: f{1}(f{1}(x))}}\n", i, i - 1);
    }
    const catalog::Diagnostics problems = define(yaml);
    EXPECT_THAT(problems, ::testing::Contains(::testing::Field(&catalog::Diagnostic::message,
                                                               ::testing::HasSubstr("calls itself"))));
    EXPECT_THAT(problems, ::testing::Contains(::testing::Field(&catalog::Diagnostic::message,
                                                               ::testing::HasSubstr("100000 terms"))));
}

}  // namespace
}  // namespace reckoner::semantic
