#include "duck/quote.h"

namespace reckoner::duck {
namespace {

std::string enclose(std::string_view text, char mark, std::string_view nul) {
    std::string enclosed(1, mark);
    for (const char c : text) {
        if (c == '\0') {
            enclosed += nul;
        } else {
            enclosed.append(c == mark ? 2 : 1, c);
        }
    }
    return enclosed + mark;
}

}  // namespace

std::string identifier(std::string_view name) {
    return enclose(name, '"', "\\0");
}

std::string literal(std::string_view text) {
    // A NUL would end the statement's text.
    const std::string enclosed = enclose(text, '\'', "' || chr(0) || '");
    return text.contains('\0') ? '(' + enclosed + ')' : enclosed;
}

}  // namespace reckoner::duck
