#pragma once

#include "source/files/reader.h"

namespace reckoner::source {

/// Finds a Parquet file's columns. One that DuckDB would refuse or misread is rewritten for it.
DataFile readParquetFile(const ReadJob& job, Examiner& examiner);

}  // namespace reckoner::source
