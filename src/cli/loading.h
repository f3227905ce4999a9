#pragma once

#include "project/project.h"

namespace reckoner::cli {

/// Waits for the project's data behind a progress bar. Refuses to go on with faulty settings, since a
/// default time zone could give wrong answers.
project::Project::View load(project::Project& project, const std::stop_token& stop);

/// Says on standard error which datasets are at an earlier version because their source cannot be read.
void warnOfOldData(const project::Resolution& resolution);

}  // namespace reckoner::cli
