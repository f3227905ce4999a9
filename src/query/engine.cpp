#include "query/engine.h"

namespace reckoner::query {
namespace {

uint64_t runStatements(const accelerate::Inputs& inputs, const plan::Query& query, const BatchSink& sink,
                       const accelerate::RunContext& context) {
    const accelerate::Pieces pieces = inputs.piecesFor(query.filter);
    const auto leases = inputs.fetch(pieces, context.stop);
    duck::Connection connection = context.database.connect(context.stop);
    inputs.forEachKey(pieces, [&](accelerate::KeyCheck& key, std::span<const size_t> read) {
        key.verify(connection, read);
    });

    std::vector<Type> types;
    types.reserve(query.columns.size());
    for (const size_t column : query.columns) {
        types.push_back(query.rows->outputs[column].type);
    }
    const dialect::duckdb::ScanSql scanSql = inputs.scanSql(pieces);
    uint64_t rows = 0;
    const auto counted = [&](const Batch& batch) {
        rows += batch.rows;
        sink(batch);
    };
    connection.query(dialect::duckdb::selectSql(query, scanSql, context.now), counted, types);
    if (rows != query.limit && (rows > 0 || query.offset == 0)) {
        return query.offset + rows;  // the last page shows the total
    }
    connection.query(dialect::duckdb::countSql(query, scanSql, context.now),
                     [&](const Batch& count) { rows = static_cast<uint64_t>(count.columns[0].numbers[0]); });
    return rows;
}

}  // namespace

uint64_t runOnEngine(const accelerate::Inputs& inputs, const plan::Query& query, const BatchSink& sink,
                     const accelerate::RunContext& context) {
    const auto requireIntact = [&] {
        if (!inputs.isIntact()) {
            throw DataChanged();
        }
    };
    requireIntact();
    uint64_t total = 0;
    try {
        total = runStatements(inputs, query, sink, context);
    } catch (const Error&) {
        requireIntact();
        throw;
    }
    requireIntact();
    return total;
}

}  // namespace reckoner::query
