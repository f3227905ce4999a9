#include "format/xlsx_cells.h"

#include <cctype>
#include <format>

#include "base/utf8.h"
#include "format/spreadsheet.h"

namespace reckoner::format::xlsx {
namespace {

/// Positions in the list of cell formats. `Places + n` shows n digits after the point.
enum Style { General, Heading, Quoted, Day, Moment, MomentMillis, Clock, ClockMillis, Places };

constexpr int mostPlaces = 30;

void openCell(std::string& out, int style) {
    out += "<c";
    if (style != General) {
        out += " s=\"";
        appendDecimal(out, style, 0);
        out += '"';
    }
}

void appendDoubleCell(std::string& out, int style, double value) {
    openCell(out, style);
    out += "><v>";
    appendDouble(out, value);
    out += "</v></c>";
}

/// Excel keeps 15 significant digits.
bool tryAppendDecimalCell(std::string& out, Int128 number, int scale) {
    constexpr Int128 limit = powerOfTen(15);
    const int style = Places + std::min(scale, mostPlaces);
    for (; number <= -limit || number >= limit; number /= 10, --scale) {
        if (scale == 0 || number % 10 != 0) {
            return false;
        }
    }
    openCell(out, style);
    out += "><v>";
    appendDecimal(out, number, scale);
    out += "</v></c>";
    return true;
}

/// Excel's number for a day. Before March 1900 its calendar is wrong, and it ends with 9999.
std::optional<int64_t> serialDay(int64_t days) {
    const int64_t serial = days + 25'569;
    return serial >= 61 && serial <= 2'958'465 ? std::optional(serial) : std::nullopt;
}

/// Excel keeps times to the millisecond, and has no zones.
bool tryAppendTimeCell(std::string& out, const Type& type, int64_t ticks, const TimeZone& zone) {
    constexpr int64_t millisPerDay = secondsPerDay * 1000;
    const auto ticksPerMilli = static_cast<int64_t>(powerOfTen(type.scale - 3));
    if (ticks % ticksPerMilli != 0) {
        return false;
    }
    int64_t millis = ticks / ticksPerMilli;
    if (type.kind == Kind::TimestampTz) {
        const auto utc = floorDivide<int64_t>(millis, 1000);
        const int64_t offset = zone.offsetAt(utc);
        if (zone.toUtc(utc + offset) != utc) {
            return false;  // The clocks went back, and only its offset tells this hour from the one before.
        }
        millis += offset * 1000;
    }
    const int64_t days = floorDivide(millis, millisPerDay);
    const bool isClock = type.kind == Kind::Time;
    const std::optional<int64_t> day = isClock ? std::optional<int64_t>(0) : serialDay(days);
    if (!day || (isClock && days != 0)) {
        return false;
    }
    const int wholeSeconds = isClock ? Clock : Moment;
    const int withMillis = isClock ? ClockMillis : MomentMillis;
    appendDoubleCell(out, millis % 1000 == 0 ? wholeSeconds : withMillis,
                     static_cast<double>(millis + ((*day - days) * millisPerDay)) / millisPerDay);
    return true;
}

/// Whether the text starts as `_x000D_` does, which Excel would read as an escaped character. The closing
/// `_` is not required, because our escape of the next character could supply it.
bool startsLikeEscape(std::string_view text) {
    return text.size() > 6 && text.starts_with("_x") &&
           std::ranges::all_of(text.substr(2, 4), [](unsigned char c) { return std::isxdigit(c) != 0; });
}

void appendCellText(std::string& out, std::string_view text) {
    for (; !text.empty(); text.remove_prefix(1)) {
        const auto byte = static_cast<unsigned char>(text.front());
        if (byte == '<' || byte == '>' || byte == '&' || byte == '\r') {
            out += std::format("&#{};", byte);
        } else if ((byte < 0x20 && byte != '\t' && byte != '\n') || (byte == '_' && startsLikeEscape(text))) {
            out += std::format("_x{:04X}_", byte);
        } else if (byte == 0xEF && (text.starts_with("\uFFFE") || text.starts_with("\uFFFF"))) {
            out += text.starts_with("\uFFFE") ? "_xFFFE_" : "_xFFFF_";
            text.remove_prefix(2);
        } else {
            out += text.front();
        }
    }
}

void appendStyledText(std::string& out, int style, std::string_view text) {
    const bool spaced = std::ranges::any_of(text, [](unsigned char c) { return c <= ' '; });
    openCell(out, style);
    out += spaced ? R"( t="inlineStr"><is><t xml:space="preserve">)" : R"( t="inlineStr"><is><t>)";
    appendCellText(out, text);
    out += "</t></is></c>";
}

}  // namespace

std::string stylesXml() {
    constexpr int firstCustomFormat = 164;
    std::vector<std::string> codes = {"yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "yyyy-mm-dd hh:mm:ss.000",
                                      "hh:mm:ss",   "hh:mm:ss.000",        "0"};
    for (size_t places = 1; places <= mostPlaces; ++places) {
        codes.push_back("0." + std::string(places, '0'));
    }
    std::string numberFormats;
    std::string cellFormats;
    const auto addCellFormat = [&](int numberFormat, int font, std::string_view flags) {
        cellFormats += std::format(R"(<xf numFmtId="{}" fontId="{}" fillId="0" borderId="0" xfId="0" {}/>)",
                                   numberFormat, font, flags);
    };
    addCellFormat(0, 0, "");
    addCellFormat(0, 1, R"(quotePrefix="1" applyFont="1")");
    addCellFormat(0, 0, R"(quotePrefix="1")");
    for (int id = firstCustomFormat; const std::string& code : codes) {
        numberFormats += std::format(R"(<numFmt numFmtId="{}" formatCode="{}"/>)", id, code);
        addCellFormat(id++, 0, R"(applyNumberFormat="1")");
    }
    return std::format(
        R"(<numFmts count="{}">{}</numFmts>)"
        R"(<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>)"
        R"(<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>)"
        R"(<fills count="2"><fill><patternFill patternType="none"/></fill>)"
        R"(<fill><patternFill patternType="gray125"/></fill></fills>)"
        R"(<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>)"
        R"(<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>)"
        R"(<cellXfs count="{}">{}</cellXfs>)"
        R"(<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>)",
        codes.size(), numberFormats, codes.size() + Day, cellFormats);
}

bool tryAppendTypedCell(std::string& out, const Type& type, Int128 number, const TimeZone& zone) {
    switch (type.kind) {
        case Kind::Integer:
        case Kind::Decimal:
            return tryAppendDecimalCell(out, number, type.scale);
        case Kind::Boolean:
            out += number == 0 ? R"(<c t="b"><v>0</v></c>)" : R"(<c t="b"><v>1</v></c>)";
            return true;
        case Kind::Double: {
            const bool held = number == 0 || std::isnormal(doubleOfNumber(number));
            if (held) {
                appendDoubleCell(out, General, doubleOfNumber(number));
            }
            return held;
        }
        case Kind::Date: {
            const auto day = serialDay(static_cast<int64_t>(number));
            if (day) {
                appendDoubleCell(out, Day, static_cast<double>(*day));
            }
            return day.has_value();
        }
        default:
            return tryAppendTimeCell(out, type, static_cast<int64_t>(number), zone);
    }
}

void appendTextCell(std::string& out, std::string_view text) {
    // A text cell never runs. The quote prefix keeps it text when someone edits it, too.
    appendStyledText(out, looksLikeFormula(text) ? Quoted : General, text);
}

void appendHeadingCell(std::string& out, std::string_view text) {
    appendStyledText(out, Heading, text);
}

std::string_view firstUnits(std::string_view text, size_t units) {
    if (text.size() <= units) {
        return text;
    }
    size_t used = 0;
    for (size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        used += (startsCharacter(byte) ? 1 : 0) + (byte >= 0xF0 ? 1 : 0);
        if (used > units) {
            return text.substr(0, i);
        }
    }
    return text;
}

}  // namespace reckoner::format::xlsx
