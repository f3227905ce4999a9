#pragma once

#include <string>

#include "base/batch.h"
#include "base/time.h"

namespace reckoner {

/// Appends a value that is held as a number, as users read it: `10.50`, `true`, `2025-01-31T15:00:00`.
void appendNumberText(std::string& out, const Type& type, Int128 number, const TimeZone& zone);

/// Appends a value that is not null. Binary is written in base 64.
void appendValueText(std::string& out, const Vector& column, size_t row, const TimeZone& zone);

void appendBase64(std::string& out, std::string_view bytes);
std::optional<std::string> decodeBase64(std::string_view text);

}  // namespace reckoner
