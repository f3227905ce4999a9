#pragma once

#include "base/json.h"

// Failures here throw Fault::InvalidRequest.

namespace reckoner::semantic {

/// Parses a request's body; blank means `{}`. A number that is not a 64-bit integer is kept as a string
/// of its digits, so that nothing is rounded.
Json parseRequestJson(std::string_view body);

/// Requires an object with no keys but these. `subject` names it in messages.
void requireKeys(const Json& object, std::string_view subject, std::initializer_list<std::string_view> keys);

/// Null when the key is absent or null.
const Json* member(const Json& object, std::string_view key);

/// A string, number or boolean as text.
std::string scalarText(const Json& value, std::string_view subject);

/// The items of the list at `key`; none if it is absent.
std::span<const Json> listAt(const Json& object, std::string_view key);
bool flagAt(const Json& object, std::string_view key, bool otherwise);
uint64_t countAt(const Json& object, std::string_view key, uint64_t otherwise, uint64_t most);

}  // namespace reckoner::semantic
