#include "base/value_text.h"

#include <sodium.h>

namespace reckoner {

void appendNumberText(std::string& out, const Type& type, Int128 number, const TimeZone& zone) {
    const auto narrow = static_cast<int64_t>(number);
    switch (type.kind) {
        case Kind::Double:
            return appendDouble(out, doubleOfNumber(number));
        case Kind::Boolean:
            out += number == 0 ? "false" : "true";
            return;
        case Kind::Date:
            return appendDate(out, narrow);
        case Kind::Time:
            return appendTime(out, narrow, type.scale);
        case Kind::Timestamp:
            return appendTimestamp(out, narrow, type.scale);
        case Kind::TimestampTz:
            return appendZonedTimestamp(out, narrow, type.scale, zone);
        default:
            return appendDecimal(out, number, type.scale);
    }
}

void appendValueText(std::string& out, const Vector& column, size_t row, const TimeZone& zone) {
    if (column.type.kind == Kind::Binary) {
        appendBase64(out, column.bytes[row]);
    } else if (column.type.holdsBytes()) {
        out += column.bytes[row];
    } else {
        appendNumberText(out, column.type, column.numbers[row], zone);
    }
}

void appendBase64(std::string& out, std::string_view bytes) {
    const size_t start = out.size();
    const size_t sizeWithTerminator = sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL);
    out.resize(start + sizeWithTerminator);
    sodium_bin2base64(&out[start], sizeWithTerminator, reinterpret_cast<const unsigned char*>(bytes.data()),
                      bytes.size(), sodium_base64_VARIANT_ORIGINAL);
    out.pop_back();
}

std::optional<std::string> decodeBase64(std::string_view text) {
    std::string bytes(text.size(), '\0');
    size_t size = 0;
    if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(),
                          text.size(), nullptr, &size, nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
        return std::nullopt;
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace reckoner
