#pragma once

#include <string>
#include <string_view>

#include "base/batch.h"
#include "base/time.h"

namespace reckoner::format::xlsx {

/// The most characters that Excel allows in a cell, counted in UTF-16 units.
constexpr size_t mostCellUnits = 32'767;

/// The content of the workbook's `styleSheet` element, to which cells refer.
std::string stylesXml();

/// Appends the value as a number, date or boolean, unless Excel could not hold it exactly.
bool tryAppendTypedCell(std::string& out, const Type& type, Int128 number, const TimeZone& zone);

/// The text must fit in a cell.
void appendTextCell(std::string& out, std::string_view text);
void appendHeadingCell(std::string& out, std::string_view text);

/// The longest start of UTF-8 text that has whole characters and at most this many UTF-16 units.
std::string_view firstUnits(std::string_view text, size_t units);

}  // namespace reckoner::format::xlsx
