#include "format/json_rows.h"

#include <algorithm>

#include "base/json.h"
#include "base/value_text.h"

namespace reckoner::format {
namespace {

bool isStrictJson(std::string_view text) {
    // The parser skips a byte-order mark and stops at a zero byte; readers of our answer would not.
    return !text.starts_with('\xEF') && !text.contains('\0') && Json::accept(text);
}

void appendEmbeddedJson(std::string& out, std::string_view text) {
    if (!isStrictJson(text)) {
        appendJsonString(out, text);
        return;
    }
    // In valid JSON a line break can only be spacing.
    out += text;
    std::replace_if(
        out.end() - std::ssize(text), out.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
}

/// Whether every JSON reader gets the value exactly without quotes.
bool isBareInJson(const Vector& column, size_t row) {
    constexpr Int128 largestExact = Int128{1} << 53;
    switch (column.type.kind) {
        case Kind::Boolean:
            return true;
        case Kind::Integer:
            return column.numbers[row] >= -largestExact && column.numbers[row] <= largestExact;
        case Kind::Double:
            return std::isfinite(doubleOfNumber(column.numbers[row]));
        default:
            return false;
    }
}

}  // namespace

void appendJsonValue(std::string& out, const Vector& column, size_t row, const TimeZone& zone) {
    const Kind kind = column.type.kind;
    if (column.nulls[row] != 0) {
        out += "null";
    } else if (kind == Kind::String) {
        appendJsonString(out, column.bytes[row]);
    } else if (kind == Kind::List || kind == Kind::Json) {
        appendEmbeddedJson(out, column.bytes[row]);
    } else if (isBareInJson(column, row)) {
        appendNumberText(out, column.type, column.numbers[row], zone);
    } else {
        out += '"';
        appendValueText(out, column, row, zone);
        out += '"';
    }
}

void appendJsonRows(std::string& out, const Batch& batch, const TimeZone& zone) {
    for (size_t row = 0; row < batch.rows; ++row) {
        if (!out.ends_with('[')) {
            out += ',';
        }
        out += '[';
        for (const Vector& column : batch.columns) {
            if (&column != batch.columns.data()) {
                out += ',';
            }
            appendJsonValue(out, column, row, zone);
        }
        out += ']';
    }
}

}  // namespace reckoner::format
