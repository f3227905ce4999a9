#pragma once

#include "source/text/row_writer.h"

namespace reckoner::source {

/// Converts a file of any format but Parquet into a Parquet file of text, and profiles its columns.
DataFile stageText(const ReadJob& job, FileFormat format);

// One reader for each format. Each streams the job's file into the writer.
void readCsv(const ReadJob& job, RowWriter& writer);
void readJson(const ReadJob& job, RowWriter& writer);
void readJsonLines(const ReadJob& job, RowWriter& writer);
void readXlsx(const ReadJob& job, RowWriter& writer);

}  // namespace reckoner::source
