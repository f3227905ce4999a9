#pragma once

#include "source/database/session.h"

namespace reckoner::source::db {

/// From a result's description. A type that is not known here, such as an enum, is text.
Column postgresColumnOf(std::string name, unsigned typeId, int typeModifier);

/// A value as a Row holds it, from PostgreSQL's spelling. The result may be a view of `scratch`.
std::string_view postgresValueOf(std::string_view text, const Column& column, std::string& scratch);

}  // namespace reckoner::source::db
