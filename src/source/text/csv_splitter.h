#pragma once

#include <deque>

#include "source/text/header.h"

namespace reckoner::source {

/// Splits CSV text into rows of cells, by RFC 4180. Spaces around a field are not part of it.
///
/// Arrow's reader is not used because it takes the rest of a file into a field whose quote is never closed,
/// keeps the quotes of `a, "b"`, and does not tell which line a value is on.
class CsvSplitter {
public:
    enum class Outcome { Row, NeedsMore, OpenQuote, TooWide };

    explicit CsvSplitter(std::string delimiter);

    /// Reads the first row of `text`. `isLast` says that no more text follows.
    Outcome split(std::string_view text, bool isLast);

    // Of the row that was read. Its cells last until the next `split`, and no longer than the text.
    [[nodiscard]] std::span<const Cell> cells() const { return cells_; }
    [[nodiscard]] size_t bytes() const { return at_; }
    [[nodiscard]] uint64_t lines() const { return lines_; }

private:
    [[nodiscard]] bool endsField(size_t at) const;
    [[nodiscard]] size_t afterSpaces(size_t at) const;
    void takeBare();
    Outcome takeQuoted(size_t open, bool isLast);

    std::string delimiter_;
    std::array<bool, 256> mayEndField_{};
    bool hasQuotes_;

    std::string_view text_;
    size_t at_ = 0;
    uint64_t lines_ = 0;
    std::vector<Cell> cells_;
    std::deque<std::string> unescaped_;
};

}  // namespace reckoner::source
