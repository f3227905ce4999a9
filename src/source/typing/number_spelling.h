#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace reckoner::source {

/// What a number's text shows.
struct WrittenNumber {
    /// Digits before the point, after it as written, and after it without trailing zeros.
    int whole = 0;
    int scale = 0;
    int neededScale = 0;
    bool finite = true;
    bool fitsInt64 = true;
    /// Whether a double gives these digits back.
    bool fitsDouble = true;
    bool leadingZero = false;
    /// Has groups of thousands, or a sign that a cast does not read: `(5)`, `5-`, `−5`.
    bool adorned = false;
    /// Spelled as phone numbers and codes also are: `+49`, `(5)`, `123 456`, `12E3`.
    bool codeLike = false;
};

/// Reads a number whose decimal mark is `mark`. Thousands may be set off by the other mark, a space or
/// an apostrophe.
std::optional<WrittenNumber> parseNumber(std::string_view text, char mark);

/// SQL that respells what `parseNumber` accepts so that a cast reads it.
std::string plainNumberSql(const std::string& text, char mark, bool adorned);

}  // namespace reckoner::source
