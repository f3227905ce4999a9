#pragma once

#include <parquet/file_writer.h>

#include "base/files.h"

namespace reckoner::source {

/// A staged Parquet file, which appears at its path on `commit`. A failure to write throws Error.
class ParquetOutput {
public:
    ParquetOutput(const fs::path& path, const parquet::schema::NodeVector& columns,
                  parquet::WriterProperties::Builder properties = {});

    parquet::RowGroupWriter& appendRowGroup() { return *writer_->AppendRowGroup(); }
    void commit();

private:
    AtomicFile file_;
    std::unique_ptr<parquet::ParquetFileWriter> writer_;
};

}  // namespace reckoner::source
