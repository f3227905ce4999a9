#pragma once

#include <string>
#include <string_view>

// Argon2id. A hash takes 64 MiB and about a tenth of a second, and only two are made at a time.

namespace reckoner::identity {

/// These throw Fault::InvalidRequest if the password is too short or too long.
void requireFitPassword(std::string_view password);
std::string hashPassword(std::string_view password);

/// With an empty hash it is false, after as much work.
bool passwordMatches(std::string_view password, const std::string& hash);

}  // namespace reckoner::identity
