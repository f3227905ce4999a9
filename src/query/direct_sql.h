#pragma once

#include "duck/database.h"
#include "query/writer_factory.h"
#include "semantic/compilation.h"
#include "source/table.h"

namespace reckoner::query {

struct SqlDataset {
    const semantic::Dataset* dataset;
    source::TablePtr table;

    /// A `SELECT` of all its rows and columns, under their physical names.
    [[nodiscard]] std::string scanSql() const;
};

/// All that a user's own SQL can see.
struct SqlWorld {
    /// Statements that create views and macros.
    std::vector<std::string> definitions;
    /// What the views read.
    std::vector<std::string> files;

    void addView(const std::string& name, std::span<const std::string> columns, const std::string& select);
    /// With no rule of access applied.
    void addWhole(const SqlDataset& named);
    void addFunction(const semantic::Function& function, int64_t now);
};

/// Throws Fault::InvalidRequest.
[[noreturn]] void refuseAllButOneQuery();

/// One read-only query, in a DuckDB of its own that can reach that world's files and no others.
class SqlSession {
public:
    SqlSession(const SqlWorld& world, const std::string& sql, duck::Options options,
               const std::stop_token& stop);

    [[nodiscard]] const std::vector<duck::ResultColumn>& columns() const { return columns_; }
    void stream(const BatchSink& sink);
    uint64_t count();
    /// All of one of the world's views.
    void streamView(const std::string& name, const BatchSink& sink);

private:
    duck::Database database_;
    duck::Connection connection_;
    std::string source_;
    std::vector<duck::ResultColumn> columns_;
};

std::vector<format::Column> writerColumnsOf(std::span<const duck::ResultColumn> columns);

/// Runs a query in this process, which is not protected from it, on whole datasets: it is for the command
/// line. Gives the number of rows.
uint64_t runDirectSql(const std::string& sql, std::span<const SqlDataset> datasets,
                      std::span<const semantic::Function> functions, const duck::Options& options,
                      const WriterFactory& makeWriter, const std::stop_token& stop);

}  // namespace reckoner::query
