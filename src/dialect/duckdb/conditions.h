#pragma once

#include "dialect/duckdb/printer.h"

namespace reckoner::dialect::duckdb {

/// SQL that is true exactly where the column passes the condition. Every value is bound.
std::string conditionSql(Printer& printer, const std::string& column, const Type& type,
                         const Condition& condition);

}  // namespace reckoner::dialect::duckdb
