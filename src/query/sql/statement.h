#pragma once

#include <set>

#include "duck/database.h"

namespace reckoner::query {

/// What a user's SQL names, in lower case.
struct SqlNames {
    /// Other than those that it defines itself, with WITH.
    std::set<std::string> tables;
    std::set<std::string> functions;
    /// Every word that may be a column's name. Unset if it may read columns without naming them.
    std::optional<std::set<std::string>> columns;
    /// Whether it calls an aggregate that keeps many rows' values, such as string_agg.
    bool collectsRows = false;
};

/// Only parses. Throws Fault::InvalidRequest unless the text is one query, which calls nothing that reads
/// files or the engine's own state.
SqlNames namesInSql(duck::Connection& connection, const std::string& sql);

}  // namespace reckoner::query
