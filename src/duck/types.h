#pragma once

#include <string>
#include <string_view>

#include "base/type.h"

namespace reckoner::duck {

/// Our type for one that DuckDB spells this way. Structs and maps are `json`; what has no closer
/// match (UUID, enum, interval) is `string`.
Type typeOf(std::string_view engineType);

/// DuckDB's spelling of the type that holds ours.
std::string engineTypeOf(const Type& type);

/// Converts an expression of any DuckDB type to the form that a Batch holds for `typeOf(engineType)`.
/// Sorting and comparing that form in SQL agrees with doing so natively.
std::string batchSql(const std::string& expression, std::string_view engineType);

}  // namespace reckoner::duck
