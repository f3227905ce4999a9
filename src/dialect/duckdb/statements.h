#pragma once

#include "duck/database.h"
#include "plan/query.h"

// Whole statements. `now` is the clock, in microseconds since 1970.

namespace reckoner::dialect::duckdb {

/// A `SELECT` of these physical columns (perhaps none) of a scan's dataset.
using ScanSql = std::function<std::string(const plan::Scan&, std::span<const std::string> columns)>;

/// Every output of the rows that pass the filter, in no order.
duck::Statement rowsSql(const plan::Rows& rows, const plan::Filter& filter, const ScanSql& scanSql);

duck::Statement selectSql(const plan::Query& query, const ScanSql& scanSql, int64_t now);
duck::Statement countSql(const plan::Query& query, const ScanSql& scanSql, int64_t now);

/// The positions, from 0, of the values that pass a probe.
duck::Statement probeSql(const plan::Probe& probe, std::span<const std::string_view> values, int64_t now);

/// The value of an expression that reads no field.
duck::Statement valueSql(const plan::Output& value, int64_t now);

/// A query with this one column, to `describe`. It reads no data.
std::string typingSql(const plan::Expr& expression);

/// Text that is equal for two queries on the same rows only if they filter alike.
std::string filterKey(const plan::Query& query);

}  // namespace reckoner::dialect::duckdb
