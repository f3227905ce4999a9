#pragma once

#include "source/table.h"

namespace reckoner::editing {

/// Throws source::Ambiguity if only words such as `n/a` keep a column from being numbers or dates. It would
/// be read as text, and whoever uploaded it could not mend that afterwards.
void askAboutPlaceholders(const source::Table& table, duck::Connection& connection);

}  // namespace reckoner::editing
