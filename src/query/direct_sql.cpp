#include "query/direct_sql.h"

#include <numeric>

#include "accelerate/inputs.h"
#include "base/text.h"
#include "dialect/duckdb/printer.h"
#include "duck/quote.h"
#include "duck/types.h"

namespace reckoner::query {
namespace {

std::string identifierList(std::span<const std::string> names) {
    return join(names | std::views::transform(duck::identifier) | std::ranges::to<std::vector>(), ", ");
}

duck::Options reachingOnly(const std::vector<std::string>& files, duck::Options options) {
    options.allowedFiles = files;
    return options;
}

void streamFrom(duck::Connection& connection, std::string_view source,
                std::span<const duck::ResultColumn> columns, const BatchSink& sink) {
    std::vector<Type> types;
    std::vector<std::string> values;
    for (const duck::ResultColumn& column : columns) {
        types.push_back(column.type);
        values.push_back(duck::batchSql(duck::identifier(column.name), column.engineType));
    }
    connection.query({.sql = std::format("SELECT {} {}", join(values, ", "), source)}, sink, types);
}

}  // namespace

std::string SqlDataset::scanSql() const {
    std::vector<size_t> columns(table->columns().size());
    std::iota(columns.begin(), columns.end(), 0);
    return table->scanSql(columns, accelerate::allPieces(*table));
}

void SqlWorld::addView(const std::string& name, std::span<const std::string> columns,
                       const std::string& select) {
    definitions.push_back(
        std::format("CREATE VIEW {} ({}) AS {}", duck::identifier(name), identifierList(columns), select));
}

void SqlWorld::addWhole(const SqlDataset& named) {
    addView(named.dataset->name,
            named.dataset->fields | std::views::transform(&semantic::Field::name) |
                std::ranges::to<std::vector>(),
            named.scanSql());
    files.append_range(named.table->engineFiles());
}

void SqlWorld::addFunction(const semantic::Function& function, int64_t now) {
    definitions.push_back(std::format("CREATE MACRO {}({}) AS {}", duck::identifier(function.name),
                                      identifierList(function.parameters),
                                      dialect::duckdb::Printer(now).expression(function.body)));
}

void refuseAllButOneQuery() {
    throw Error(Fault::InvalidRequest,
                "the SQL must be one read-only query: a SELECT, DESCRIBE or SUMMARIZE, or a PIVOT that "
                "lists its values with IN");
}

SqlSession::SqlSession(const SqlWorld& world, const std::string& sql, duck::Options options,
                       const std::stop_token& stop)
    : database_(reachingOnly(world.files, std::move(options))),
      connection_(database_.connect(stop)),
      source_(std::format("FROM query({})", duck::literal(sql))) {
    for (const std::string& definition : world.definitions) {
        connection_.execute(definition);
    }
    if (!connection_.isSingleQuery(sql)) {
        refuseAllButOneQuery();
    }
    columns_ = connection_.describe(source_);
}

void SqlSession::stream(const BatchSink& sink) {
    streamFrom(connection_, source_, columns_, sink);
}

void SqlSession::streamView(const std::string& name, const BatchSink& sink) {
    const std::string source = "FROM " + duck::identifier(name);
    streamFrom(connection_, source, connection_.describe(source), sink);
}

uint64_t SqlSession::count() {
    return std::stoull(connection_.rows({.sql = "SELECT count(*) " + source_})[0][0].value());
}

std::vector<format::Column> writerColumnsOf(std::span<const duck::ResultColumn> columns) {
    std::vector<format::Column> described;
    for (const duck::ResultColumn& column : columns) {
        described.push_back({.id = column.name, .label = column.name, .type = column.type});
    }
    return described;
}

uint64_t runDirectSql(const std::string& sql, std::span<const SqlDataset> datasets,
                      std::span<const semantic::Function> functions, const duck::Options& options,
                      const WriterFactory& makeWriter, const std::stop_token& stop) {
    std::vector<std::shared_ptr<const void>> leases;
    SqlWorld world;
    for (const SqlDataset& named : datasets) {
        leases.push_back(named.table->fetch(accelerate::allPieces(*named.table), stop));
        world.addWhole(named);
    }
    for (const semantic::Function& function : functions) {
        world.addFunction(function, microsecondsNow());
    }
    SqlSession session(world, sql, options, stop);
    const auto writer = makeWriter(writerColumnsOf(session.columns()));
    uint64_t rows = 0;
    session.stream([&](const Batch& batch) {
        writer->write(batch);
        rows += batch.rows;
    });
    if (!std::ranges::all_of(datasets, [](const SqlDataset& named) { return named.table->isIntact(); })) {
        throw Error(Fault::Unavailable, "the data changed while it was being read: ask again");
    }
    writer->finish();
    return rows;
}

}  // namespace reckoner::query
