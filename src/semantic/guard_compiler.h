#pragma once

#include "semantic/guard.h"
#include "semantic/output_list.h"

namespace reckoner::semantic {

/// Adds a condition to a guard, and what it reads of the row to `outputs`.
void addToGuard(Guard& guard, const plan::Expr& condition, OutputList& outputs);

}  // namespace reckoner::semantic
