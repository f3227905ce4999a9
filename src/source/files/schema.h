#pragma once

#include "duck/database.h"
#include "source/files/data_file.h"
#include "source/files/examiner.h"

namespace reckoner::source {

/// How the files of one layout give one of the dataset's columns.
struct ColumnSource {
    /// Among a file's columns.
    size_t position = 0;
    Conversion conversion;
};

/// A dataset's columns, and how each file gives them. Files that hold the same columns in the same way
/// share a layout.
struct Schema {
    std::vector<duck::ResultColumn> columns;
    std::vector<size_t> layoutOfFile;
    /// By layout, then by column. Unset where those files have only nulls to give.
    std::vector<std::vector<std::optional<ColumnSource>>> sources;
};

/// Matches the files' columns by name, settles each one's type, and verifies that every value fits it.
Schema unifySchemas(std::span<DataFile> files, const FileSpec& spec, Examiner& examiner);

}  // namespace reckoner::source
