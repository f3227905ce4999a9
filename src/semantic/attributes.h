#pragma once

#include "semantic/binder.h"

namespace reckoner::semantic {

/// Settles how each attribute in a policy is read, so that the engine never rounds one to fit.
///
/// One that is compared with a value comes to stand on the right, and takes that value's type: it is then
/// read as a criterion's value is. Any other is text.
plan::Expr settleAttributes(const plan::Expr& policy, Binder& binder);

}  // namespace reckoner::semantic
