#pragma once

#include "base/files.h"

namespace reckoner::source {

/// The file of certificate authorities that this system trusts, or an empty path. The client libraries' own
/// default lies in the toolchain, which an installed program does not have.
fs::path systemAuthorities();

}  // namespace reckoner::source
