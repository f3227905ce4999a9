#pragma once

#include "source/files/reader.h"

namespace reckoner::source {

/// Converts a file of any format but Parquet into a Parquet file of text, and profiles its columns.
DataFile stageText(const ReadJob& job, FileFormat format);

}  // namespace reckoner::source
