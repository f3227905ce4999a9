#pragma once

#include "base/batch.h"
#include "duck/handle.h"

namespace reckoner::duck {

/// Our type for a result column. Throws if a Batch cannot hold it.
Type batchTypeOf(duckdb_logical_type type);

/// Fills a batch whose columns already have their types. Its bytes point into the chunk.
void fillBatch(duckdb_data_chunk chunk, Batch& batch);

}  // namespace reckoner::duck
