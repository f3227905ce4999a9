#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/number.h"
#include "base/type.h"

// Reads the JSON text of a list back into values. Text that the engine would not write is Fault::Internal.

namespace reckoner::format {

/// The JSON text of each item. Items are not parsed, because one of type json may hold NaN.
std::vector<std::string_view> listItems(std::string_view list);

/// An item that is not null, as a Vector would hold it.
std::string bytesOfItem(std::string_view item, const Type& type);
Int128 numberOfItem(std::string_view item, const Type& type);

}  // namespace reckoner::format
