#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace reckoner::source {

/// What a cell's number format says that its number means.
struct CellStyle {
    bool date = false;
    bool time = false;
    /// Hours that go past 24, as in `[h]:mm`.
    bool elapsed = false;
    /// Of a code that is shown with leading zeros, as in `000000`.
    size_t paddedDigits = 0;
};

CellStyle builtInStyle(size_t id);
CellStyle customStyle(std::string_view formatCode);

/// The date, time or code that a number stands for in this style, if it does.
std::optional<std::string> styledText(std::string_view number, const CellStyle& style, bool from1904);

/// A number without the noise that comes of printing a double in full: 1.1 for 1.1000000000000001.
std::string cellNumberText(std::string_view number, bool computed);

/// Appends a cell's text, in which `_x000D_` stands for a character that XML cannot hold.
void appendUnescaped(std::string& out, std::string_view text);

}  // namespace reckoner::source
