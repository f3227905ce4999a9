#pragma once

#include <numeric>

#include "base/text.h"
#include "duck/quote.h"
#include "duck/types.h"
#include "source/feed.h"
#include "support.h"

namespace reckoner::source {

using Lines = std::vector<std::string>;

inline ColumnSpec typed(std::string column, Type type) {
    return {.column = std::move(column), .type = std::move(type)};
}

inline ColumnSpec typed(std::string column, Kind kind) {
    return typed(std::move(column), Type::of(kind));
}

inline ColumnSpec formatted(std::string column, std::string format) {
    return {.column = std::move(column), .format = std::move(format)};
}

inline std::vector<size_t> indexesBelow(size_t count) {
    std::vector<size_t> indexes(count);
    std::iota(indexes.begin(), indexes.end(), 0);
    return indexes;
}

/// A project folder in Shanghai's time zone.
class Files : public ::testing::Test {
protected:
    [[nodiscard]] fs::path at(const std::string& name) const {
        const fs::path path = folder.path() / name;
        fs::create_directories(path.parent_path());
        return path;
    }

    /// Makes a file look as if it was finished some time ago.
    void age(const std::string& name, std::chrono::milliseconds by = std::chrono::minutes(1)) const {
        fs::last_write_time(at(name), fs::file_time_type::clock::now() - by);
    }

    void write(const std::string& name, std::string_view content) const {
        writeFileAtomically(at(name), content);
        age(name);
    }

    void writeParquet(const std::string& name, const std::string& select) {
        database.connect().execute(
            std::format("COPY ({}) TO {} (FORMAT parquet)", select, duck::literal(at(".made").native())));
        fs::rename(at(".made"), at(name));
    }

    std::unique_ptr<Feed> open(FileSpec spec) {
        return openLocalFiles(
            std::move(spec),
            {.projectFolder = folder.path(), .stateFolder = at(".state"), .database = &database});
    }

    TablePtr load(FileSpec spec) { return open(std::move(spec))->load({}); }

    auto loading(FileSpec spec) {
        return [this, spec = std::move(spec)] { load(spec); };
    }

    static std::string scanAll(const Table& table) {
        return table.scanSql(indexesBelow(table.columns().size()), indexesBelow(table.pieces().size()));
    }

    /// Rows as `a|b`. Also verifies that the scan has the types that the table claims.
    Lines rowsOf(const TablePtr& table, const std::string& clauses = "") {
        auto connection = database.connect();
        const auto described = connection.describe(scanAll(*table));
        Lines values;
        for (const auto& [claimed, found] : std::views::zip(table->columns(), described)) {
            EXPECT_EQ(claimed.name, found.name);
            EXPECT_EQ(claimed.engineType, found.engineType);
            values.push_back(duck::batchSql(duck::identifier(claimed.name), claimed.engineType));
        }
        Lines rows;
        const std::string sql =
            std::format("SELECT {} FROM ({}) {}", join(values, ", "), scanAll(*table), clauses);
        for (const duck::TextRow& row : connection.rows({.sql = sql})) {
            Lines cells;
            for (const auto& cell : row) {
                cells.push_back(cell.value_or("NULL"));
            }
            rows.push_back(join(cells, "|"));
        }
        return rows;
    }

    /// A line of `name type|name type`, then the rows.
    Lines read(FileSpec spec) {
        const TablePtr table = load(std::move(spec));
        Lines columns;
        for (const duck::ResultColumn& column : table->columns()) {
            columns.push_back(column.name + ' ' + column.type.describe());
        }
        Lines lines = rowsOf(table);
        lines.insert(lines.begin(), join(columns, "|"));
        return lines;
    }

    /// Writes one file and reads it.
    Lines read(const std::string& name, std::string_view content, FileSpec spec = {}) {
        write(name, content);
        spec.path = name;
        return read(std::move(spec));
    }

    auto reading(const std::string& name, const std::string& content, const FileSpec& spec = {}) {
        return [=, this] { read(name, content, spec); };
    }

    [[nodiscard]] std::ptrdiff_t stagedFiles() const {
        return std::distance(fs::directory_iterator(at(".state/staged")), {});
    }

    ScratchFolder folder = testFolder();
    duck::Database database{{.threads = 1, .timeZone = *TimeZone::named("Asia/Shanghai")}};
};

inline auto isInvalid(const std::string& text) {
    return failsWith(Fault::InvalidData, text);
}

}  // namespace reckoner::source
