#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

namespace reckoner {

using Json = nlohmann::json;

/// Appends `text` as a JSON string, quotes included. `text` must be UTF-8.
void appendJsonString(std::string& out, std::string_view text);

/// Serialises any document: bytes that are not UTF-8 (a file's name, say) become U+FFFD.
std::string jsonText(const Json& document, int indent = -1);

}  // namespace reckoner
