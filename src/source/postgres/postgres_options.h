#pragma once

#include "source/database/account.h"

namespace reckoner::source::db {

/// A connection string for libpq that leaves nothing to the environment or to files in the home folder.
std::string postgresOptionsOf(const Account& account);

}  // namespace reckoner::source::db
