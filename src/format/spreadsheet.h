#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "base/type.h"

namespace reckoner::format {

inline bool isNumeric(Kind kind) {
    return kind == Kind::Integer || kind == Kind::Decimal || kind == Kind::Double;
}

/// Whether a spreadsheet might run this text if it were typed into a cell. Some skip leading spaces, and
/// East Asian editions take the full-width signs too.
inline bool looksLikeFormula(std::string_view text) {
    static constexpr auto wideSigns = std::to_array<std::string_view>({"＝", "＋", "－", "＠"});
    while (text.starts_with(' ')) {
        text.remove_prefix(1);
    }
    switch (text.empty() ? ' ' : text.front()) {
        case '=':
        case '+':
        case '-':
        case '@':
        case '\t':
        case '\r':
        case '\n':
            return true;
        case '\xEF':
            return std::ranges::contains(wideSigns, text.substr(0, 3));
        default:
            return false;
    }
}

}  // namespace reckoner::format
