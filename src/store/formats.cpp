#include <algorithm>
#include <ranges>

#include "store/schema.h"

namespace reckoner::store {

std::span<const Migration> allMigrations() {
    static const std::vector<Migration> migrations = {
        {.newTables = firstTables() | std::ranges::to<std::vector>()},
        {.newTables = {{.name = "reckoner_bookmarks",
                        .columns = {{"user_key", ColumnType::Name},
                                    {"favourites", ColumnType::Text},
                                    {"recent", ColumnType::Text}},
                        .key = {"user_key"}}}},
    };
    return migrations;
}

std::vector<TableDefinition> tablesAfter(std::span<const Migration> migrations) {
    std::vector<TableDefinition> tables;
    for (const Migration& migration : migrations) {
        tables.append_range(migration.newTables);
        for (const auto& [table, column] : migration.newColumns) {
            std::ranges::find(tables, table, &TableDefinition::name)->columns.push_back(column);
        }
    }
    return tables;
}

std::string nameList(std::span<const std::string_view> names) {
    return names | std::views::join_with(std::string_view(", ")) | std::ranges::to<std::string>();
}

std::string columnList(const TableDefinition& table) {
    return nameList(table.columns | std::views::transform(&ColumnDefinition::name) |
                    std::ranges::to<std::vector>());
}

}  // namespace reckoner::store
