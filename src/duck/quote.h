#pragma once

#include <string>
#include <string_view>

namespace reckoner::duck {

// The only place that quotes for DuckDB. Any text is safe in either.
std::string identifier(std::string_view name);
std::string literal(std::string_view text);

}  // namespace reckoner::duck
