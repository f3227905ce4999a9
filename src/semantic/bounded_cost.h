#pragma once

#include "semantic/binder.h"

// A snapshot is built on all rows. Whether its build ends, and when, shows in `meta.servedBy`, so an editor
// must not be able to make one hidden row cost much. These throw Fault::InvalidProject where it could.

namespace reckoner::semantic {

/// For any values of ordinary length, the expression takes little time and memory.
void requireBoundedCost(const plan::Expr& expression);

/// By the datasets' keys, this join gives no more rows than its two sides have together.
void requireBoundedJoin(const plan::Rows& rows, size_t join, const Scope& scope, Binder& binder);

}  // namespace reckoner::semantic
