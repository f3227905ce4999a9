#pragma once

#include <deque>

#include "source/text/header.h"
#include "source/text/row_writer.h"

namespace reckoner::source {

/// Makes a table of the rows of a CSV file or a sheet: finds the header, and skips titles and empty rows.
class Grid {
public:
    /// If `rowsHaveEqualLengths`, a row with more or fewer cells than the header is an error.
    Grid(const FileSpec& spec, RowWriter& writer, bool rowsHaveEqualLengths)
        : spec_(spec), writer_(writer), rowsHaveEqualLengths_(rowsHaveEqualLengths) {}

    /// A row with no text is skipped, unless `evenIfEmpty`.
    void add(uint64_t line, std::span<const Cell> cells, bool evenIfEmpty = false);
    void finish();

private:
    void start();
    [[nodiscard]] size_t headerIndex() const;
    void release(size_t keeping);
    void write(uint64_t line, std::span<const Cell> cells);
    void requireLength(uint64_t line, std::span<const Cell> cells) const;

    const FileSpec& spec_;
    RowWriter& writer_;
    bool rowsHaveEqualLengths_;

    /// At first the rows among which the header is sought; then those that may prove to be the footer.
    std::deque<KeptRow> kept_;
    size_t keptBytes_ = 0;
    bool started_ = false;
    bool afterEmptyRow_ = false;
    /// Of the header: all its cells, and those up to the last name.
    size_t length_ = 0;
    size_t namedLength_ = 0;
    /// The line of the latest row, if that looks like totals.
    uint64_t totalsLine_ = 0;
};

}  // namespace reckoner::source
