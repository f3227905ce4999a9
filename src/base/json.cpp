#include "base/json.h"

#include <format>

namespace reckoner {

void appendJsonString(std::string& out, std::string_view text) {
    out += '"';
    size_t plainFrom = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (byte >= 0x20 && byte != '"' && byte != '\\') {
            continue;
        }
        out += text.substr(plainFrom, i - plainFrom);
        plainFrom = i + 1;
        if (byte == '\n') {
            out += "\\n";
        } else if (byte < 0x20) {
            out += std::format("\\u{:04x}", byte);
        } else {
            out += '\\';
            out += text[i];
        }
    }
    out += text.substr(plainFrom);
    out += '"';
}

std::string jsonText(const Json& document, int indent) {
    return document.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace reckoner
