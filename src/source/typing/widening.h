#pragma once

#include <optional>

#include "source/typing/conversion.h"

namespace reckoner::source {

/// A DuckDB type that holds the values of both, if there is one.
std::optional<std::string> widerType(const std::string& left, const std::string& right);

/// To a type that `widerType` gave.
Conversion widening(const std::string& from, const std::string& to);

/// A value of any type as JSON, spelled as it is in results.
std::string asJsonSql(const std::string& sql, const std::string& engineType);

}  // namespace reckoner::source
