#pragma once

#include "project/project.h"

namespace reckoner::project {

/// The body of `GET /accelerators`. Waits for a reconciliation that is under way, and reads folders.
Json acceleratorListing(Project& project);

}  // namespace reckoner::project
