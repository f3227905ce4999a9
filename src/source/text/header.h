#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "source/typing/profile.h"

namespace reckoner::source {

/// Of a CSV file or a sheet. Empty text is null.
struct Cell {
    std::string_view text;
    Origin origin = Origin::Untyped;
};

/// A row with its own copy of the text.
struct KeptRow {
    uint64_t line = 0;
    bool afterEmptyRow = false;
    std::vector<std::string> texts;
    std::vector<Origin> origins;
};

/// Whether the text is a number, date or time.
bool looksLikeValue(std::string_view text);

/// Which of a table's first rows holds the column names, the ones above it being titles. Nothing if that
/// would be a guess: a wrong one would drop rows.
std::optional<size_t> findHeader(std::span<const KeptRow> rows, bool rowsHaveEqualLengths);

}  // namespace reckoner::source
