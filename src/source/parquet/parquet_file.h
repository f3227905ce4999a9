#pragma once

#include "source/files/reader.h"

namespace reckoner::source {

/// Finds a Parquet file's columns. One that DuckDB would refuse or misread is rewritten for it.
DataFile readParquetFile(const ReadJob& job, Examiner& examiner);

/// Nothing if it has no footer, or if its values must be seen or rewritten.
std::optional<DataFile> readParquetFooter(const ReadJob& job, const EndReader& readEnd, Examiner& examiner);

}  // namespace reckoner::source
