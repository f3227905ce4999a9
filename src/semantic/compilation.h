#pragma once

#include "semantic/report_compiler.h"

namespace reckoner::semantic {

/// The columns of each dataset whose data has been read.
using Schemas = std::map<std::string, std::vector<duck::ResultColumn>>;

/// A project's datasets, functions and reports, checked for meaning. It depends on the data's columns but
/// not on its rows, so it outlasts changes to files.
struct Compilation {
    Datasets datasets;
    std::vector<Function> functions;
    /// Null for one that is broken, or rests on something that is.
    std::map<std::string, std::shared_ptr<const Report>> reports;
    /// Each resource's own faults, those of its shape included.
    std::map<catalog::ResourceKey, catalog::Diagnostics> problems;
};

/// `today` is in days since 1970.
Compilation compile(const catalog::Resources& resources, const Schemas& schemas, duck::Database& database,
                    int64_t today);

}  // namespace reckoner::semantic
