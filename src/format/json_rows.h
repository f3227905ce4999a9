#pragma once

#include <string>

#include "base/batch.h"
#include "base/time.h"

namespace reckoner::format {

/// Appends one value as the API spells it.
void appendJsonValue(std::string& out, const Vector& column, size_t row, const TimeZone& zone);

/// Appends each row as a JSON array, with a comma before it unless `out` ends in `[`.
void appendJsonRows(std::string& out, const Batch& batch, const TimeZone& zone);

}  // namespace reckoner::format
