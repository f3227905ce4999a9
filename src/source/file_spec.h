#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/type.h"

namespace reckoner::source {

enum class FileFormat { Parquet, Csv, Json, JsonLines, Text, Xlsx };

/// What a dataset's `fields` entry declares about how one column is read.
struct ColumnSpec {
    std::string column;
    /// A decimal with precision 0 takes its digits from the data. A list has no element type here.
    std::optional<Type> type;
    /// A strptime pattern. Without `type`, it makes a date, time or timestamp, by the fields it has.
    std::optional<std::string> format;

    bool operator==(const ColumnSpec&) const = default;
};

/// Where a dataset's files are and how to read them. Whatever is unset is found from the files.
struct FileSpec {
    /// A file, folder or glob, absolute or relative to the project.
    std::string path;
    std::optional<FileFormat> format;
    std::optional<std::string> encoding;
    std::optional<std::string> delimiter;
    /// The line or row that holds the column names, from 1; 0 when there is none.
    std::optional<size_t> headerRow;
    /// How many rows at the end, such as totals, are not data.
    std::optional<size_t> footerRows;
    std::optional<std::string> sheet;
    /// '.' or ','.
    std::optional<char> decimalMark;
    /// Texts that mean null, beside the empty one.
    std::vector<std::string> nullValues;
    std::vector<ColumnSpec> columns;

    bool operator==(const FileSpec&) const = default;
};

}  // namespace reckoner::source
