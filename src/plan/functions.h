#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reckoner::plan {

/// The functions that an expression may call. Each depends on its arguments alone, and reaches no file,
/// setting or catalog, so it is safe in the serving process and its result can be kept in a snapshot.
const std::vector<std::string>& allowedFunctions();
bool isAllowedFunction(std::string_view name);

/// Whether it is written between its operands, like `+`.
bool isOperatorSymbol(std::string_view name);

/// Whether its second argument is a lambda.
bool takesLambda(std::string_view name);

}  // namespace reckoner::plan
