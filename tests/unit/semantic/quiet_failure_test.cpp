#include "dialect/duckdb/statements.h"
#include "semantic/compilation.h"
#include "support.h"

namespace reckoner::semantic {
namespace {

class QuietFailure : public ::testing::Test {
protected:
    QuietFailure() {
        connection_.execute(R"(CREATE TABLE t AS FROM (VALUES (1, '7', DATE '2025-01-01'),
            (2, 'secret', DATE '2025-02-02')) t(id, code, day))");
    }

    /// The number of rows once all is computed, or else the fault.
    std::string run(const std::string& keys, std::string_view kind = "report") {
        catalog::Resources resources;
        const std::string yaml = std::format(R"(
- {{kind: dataset, name: t, path: x, key: id, access: {{rows: id = 1}}}}
- {{kind: function, name: number, parameters: [x], sql: x::integer}}
- {{kind: {}, name: r, from: t, {}}})",
                                             kind, keys);
        for (const catalog::ResourcePtr& read : catalog::readResources("a.yaml", yaml).resources) {
            auto resource = std::make_shared<catalog::Resource>(*read);
            resource->isByEditor = resource->name.value == byEditor_;
            resources[resource->key()] = resource;
        }
        const Compilation compiled =
            compile(resources, {{"t", connection_.describe("FROM t")}}, database_, {}, 0);
        for (const auto& fault : std::views::join(std::views::values(compiled.problems))) {
            return fault.message;
        }
        const auto& rows =
            *(kind == "report" ? compiled.reports.at("r") : compiled.models.at("r")->report)->rows;
        try {
            const auto scan = [](const auto& /*scan*/, auto /*columns*/) { return "SELECT * FROM t"; };
            return std::to_string(connection_.rows(dialect::duckdb::rowsSql(rows, {}, scan)).size());
        } catch (const Error& error) {
            return error.what();
        }
    }

    duck::Database database_;
    duck::Connection connection_ = database_.connect();
    std::string byEditor_ = "r";
};

TEST_F(QuietFailure, GivesNullWhereverAnEditorsExpressionFails) {
    EXPECT_EQ(run("columns: [{name: a, sql: code::int + 1}, {name: b, sql: code::int + 2}]"), "2");
    EXPECT_EQ(run("columns: [{name: a, sql: \"case when id = 2 then 'x'::int end\"}]"), "2");
    EXPECT_EQ(run("where: code::int > 0 and code::int < 9"), "1");
    EXPECT_EQ(run("where: code = id + 6"), "1");
    EXPECT_EQ(run("where: day + code::int < current_date + 99999"), "2");
    EXPECT_EQ(run("joins: [{dataset: t, as: u, type: inner, condition: u.code::int = t.id + 6}], accelerate: "
                  "false"),
              "1");
    EXPECT_EQ(
        run("dimensions: [{name: d, sql: code::date}], measures: [{name: m, sql: sum(code::int)}]", "model"),
        "2");
}

TEST_F(QuietFailure, CoversAnEditorsFunctionButNotAnAdminsOwnFaults) {
    const std::string keys = "columns: [{name: a, sql: number(code)}]";
    byEditor_ = "number";
    EXPECT_EQ(run(keys), "2");
    byEditor_ = "";
    EXPECT_THAT(run(keys), ::testing::HasSubstr("secret"));
}

TEST_F(QuietFailure, RefusesWhatCannotBeCaught) {
    const auto compute = [&](std::string_view sql) {
        return run(std::format("columns: [{{name: a, sql: \"{}\"}}]", sql));
    };
    for (const char* sql : {"error(code)", "date_trunc(code, day)", "timezone(code, day::timestamp)",
                            "list_reduce([id], (a, b) -> a)", "time_bucket(to_days(id - 2), day)"}) {
        EXPECT_THAT(compute(sql), ::testing::HasSubstr("an editor cannot call")) << sql;
    }
    EXPECT_THAT(compute("case when id = 9 then week(to_days(id)) end"),
                ::testing::HasSubstr("not recognized"));
    EXPECT_EQ(compute("date_diff('day', date_trunc('month', day), day) + week(day)"), "2");
}

TEST_F(QuietFailure, AcceleratesOnlyWhatCostsLittleOnAnyRow) {
    const auto compute = [&](std::string_view sql, std::string_view more = "") {
        return run(std::format("columns: [{{name: a, sql: \"{}\"}}]{}", sql, more));
    };
    for (const char* sql :
         {"repeat(code, id)", "lpad(code, id, '0')", "repeat(repeat(code, 2000), 2000)", "printf(code, id)",
          "printf('%*d', id, id)", "code like code", "code like '%a%a%a%a%a%a%b'",
          "replace(replace(replace(code, code, code), code, code), code, code)",
          "levenshtein(repeat(code, 100), repeat(code, 100))"}) {
        EXPECT_THAT(compute(sql), ::testing::HasSubstr("accelerate: false")) << sql;
        EXPECT_EQ(compute(sql, ", accelerate: false"), "2") << sql;
    }
    for (const char* sql :
         {"lpad(id::text, 10, '0') || repeat('*', 4)", "printf('%05d', id)", "code like '%a%b%'",
          "replace(replace(trim(code), ' ', ''), '-', '')", "regexp_replace(code, '[^0-9]', '', 'g')",
          "regexp_extract(upper(code), '[A-Z]+')", "strftime(day, '%Y-%m')", "split_part(code, 'e', 1)",
          "concat_ws('-', code, id, day)", "list_transform(string_split(code, ','), x -> trim(x))",
          "case when id > 1 then left(code, 2) || '...' else round(id / 3, 2)::text end"}) {
        EXPECT_EQ(compute(sql), "2") << sql;
    }
}

}  // namespace
}  // namespace reckoner::semantic
