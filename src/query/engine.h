#pragma once

#include "accelerate/snapshot.h"

namespace reckoner::query {

/// Thrown when files are no longer as they were published. Any rows that were passed on may mix versions.
struct DataChanged {};

/// As Snapshot::run, by DuckDB on the data itself.
uint64_t runOnEngine(const accelerate::Inputs& inputs, const plan::Query& query, const BatchSink& sink,
                     const accelerate::RunContext& context);

}  // namespace reckoner::query
