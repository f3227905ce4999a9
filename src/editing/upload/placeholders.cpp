#include "editing/upload/placeholders.h"

#include "accelerate/inputs.h"
#include "base/json.h"
#include "base/text.h"
#include "source/ambiguity.h"

namespace reckoner::editing {
namespace {

constexpr std::string_view isFigureSql = R"(regexp_full_match(v, '[-+(]?[0-9][-0-9.,/: ]*\)?'))";
constexpr std::string_view isPlaceholderSql =
    R"(regexp_full_match(v, '(?i)n/?a|n\.a\.|null|none|nil|\\N|[-–—/?.]+|无|#[a-z/0]+[!?]?'))";

/// None unless the column has figures, and nothing else but them.
std::vector<std::string> placeholdersIn(const std::string& scan, duck::Connection& connection) {
    constexpr size_t mostKinds = 20;
    const auto holdsOther = [&](std::string_view rows) {
        return !connection
                    .rows({.sql = std::format("SELECT 1 FROM ({}) t(v) WHERE NOT ({} OR {}) LIMIT 1", rows,
                                              isFigureSql, isPlaceholderSql)})
                    .empty();
    };
    // Its first rows show most text for what it is.
    if (holdsOther(std::format("FROM ({}) LIMIT 100", scan)) || holdsOther(scan)) {
        return {};
    }
    const auto kinds = connection.rows(
        {.sql = std::format("SELECT DISTINCT CASE WHEN NOT {} THEN v END FROM ({}) t(v) WHERE v IS NOT NULL "
                            "ORDER BY 1 NULLS FIRST LIMIT {}",
                            isFigureSql, scan, mostKinds + 1)});
    if (kinds.empty() || kinds.front().front()) {
        return {};
    }
    return kinds | std::views::drop(1) |
           std::views::transform([](const duck::TextRow& row) { return row.front().value_or(""); }) |
           std::ranges::to<std::vector>();
}

}  // namespace

void askAboutPlaceholders(const source::Table& table, duck::Connection& connection) {
    std::set<std::string> placeholders;
    std::vector<std::string> columns;
    for (size_t i = 0; i < table.columns().size(); ++i) {
        if (table.columns()[i].type.kind != Kind::String) {
            continue;
        }
        const auto found =
            placeholdersIn(table.scanSql(std::array{i}, accelerate::allPieces(table)), connection);
        if (!found.empty()) {
            placeholders.insert_range(found);
            columns.push_back(quote(table.columns()[i].name));
        }
    }
    if (!placeholders.empty()) {
        const std::string list = jsonText(placeholders);
        throw source::Ambiguity(
            {Fault::InvalidData,
             "{}: beside numbers or dates, {} in column {} may mean that there is no value. "
             "Set `nullValues` to that list to read them so in every column, or to [] to "
             "keep the column as text",
             table.pieces().front().name, list, join(columns, ", ")},
            {.setting = "nullValues", .choices = {list, "[]"}});
    }
}

}  // namespace reckoner::editing
