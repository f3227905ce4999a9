#pragma once

#include "semantic/binder.h"
#include "semantic/report.h"

namespace reckoner::semantic {

/// Every dataset by name; one that is broken or not yet read is unset.
using Datasets = std::map<std::string, std::optional<Dataset>>;

/// A dataset's own policy, on the scan that has this alias.
plan::Expr bindDatasetPolicy(Binder& binder, const Dataset& dataset, const std::string& alias);

/// Notes every fault that is the report's own. Null if there is one, or if something that it uses is broken.
std::shared_ptr<const Report> compileReport(const catalog::Resource& resource, const Datasets& datasets,
                                            Binder& binder, int64_t today, catalog::Diagnostics& diagnostics);

}  // namespace reckoner::semantic
