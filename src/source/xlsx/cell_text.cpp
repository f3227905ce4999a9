#include "source/xlsx/cell_text.h"

#include <charconv>
#include <format>

#include "base/text.h"
#include "base/time.h"
#include "source/typing/number_spelling.h"

namespace reckoner::source {
namespace {

constexpr int64_t millisPerDay = secondsPerDay * 1000;

std::string elapsedText(int64_t millis) {
    std::string clock;
    appendTime(clock, millis % 3'600'000, 3);
    return std::format("{:02}{}", millis / 3'600'000, clock.substr(2));
}

std::optional<std::string> momentText(int64_t millis, const CellStyle& style, bool from1904) {
    const int64_t serial = millis / millisPerDay;
    // The 1900 system counts a 29 February 1900, as day 60, and starts at day 1.
    if (!from1904 && (serial == 0 || serial == 60)) {
        return std::nullopt;
    }
    const int64_t days = serial - (from1904 ? 24'107 : serial < 60 ? 25'568 : 25'569);
    std::string text;
    if (style.time || millis % millisPerDay != 0) {
        appendTimestamp(text, (days * millisPerDay) + (millis % millisPerDay), 3);
    } else {
        appendDate(text, days);
    }
    return text;
}

}  // namespace

CellStyle builtInStyle(size_t id) {
    const auto within = [&](size_t first, size_t last) { return id >= first && id <= last; };
    // From 27 to 58 they are East Asian.
    const bool time = within(18, 22) || within(32, 35) || within(45, 47) || within(55, 56);
    const bool date = id == 22 || (!time && (within(14, 17) || within(27, 36) || within(50, 58)));
    return {.date = date, .time = time, .elapsed = id == 46};
}

CellStyle customStyle(std::string_view formatCode) {
    if (formatCode.size() > 1 && formatCode.find_first_not_of('0') == std::string_view::npos) {
        return {.paddedDigits = formatCode.size()};
    }
    const std::string code = asciiLower(formatCode);
    CellStyle style;
    bool monthOrMinute = false;
    for (size_t i = 0; i < code.size(); ++i) {
        const char c = code[i];
        if (c == '"' || c == '[') {
            const size_t end = std::min(code.size(), code.find(c == '"' ? '"' : ']', i + 1));
            style.elapsed |= c == '[' && end > i + 1 && code.find_first_not_of("hms", i + 1) == end;
            i = end;
        } else if (c == '\\' || c == '_' || c == '*') {
            ++i;
        } else {
            style.date |= c == 'y' || c == 'd';
            style.time |= c == 'h' || c == 's';
            monthOrMinute |= c == 'm';
        }
    }
    style.time |= style.elapsed;
    style.date |= monthOrMinute && !style.time;
    return style;
}

std::optional<std::string> styledText(std::string_view number, const CellStyle& style, bool from1904) {
    if (number.size() < style.paddedDigits && isDigits(number)) {
        return std::string(style.paddedDigits - number.size(), '0').append(number);
    }
    constexpr double endOfYear9999 = 2'958'466;
    const auto serial = style.date || style.time ? parseDouble(number) : std::nullopt;
    if (!serial || std::isnan(*serial) || *serial < 0 || *serial >= endOfYear9999) {
        return std::nullopt;
    }
    const int64_t millis = std::llround(*serial * millisPerDay);
    if (style.elapsed || (!style.date && millis < millisPerDay)) {
        return elapsedText(millis);
    }
    return momentText(millis, style, from1904);
}

std::string cellNumberText(std::string_view number, bool computed) {
    constexpr size_t exactDigits = 15;
    const auto written = number.size() > exactDigits ? parseNumber(number, '.') : std::nullopt;
    if (!written || !written->finite || !written->fitsDouble || written->scale == 0) {
        return std::string(number);
    }
    const double value = *parseDouble(number);
    // A spreadsheet shows 15 digits of a result, so that 0.1 + 0.2 is 0.3.
    return computed ? std::format("{:.15g}", value) : std::format("{}", value);
}

void appendUnescaped(std::string& out, std::string_view text) {
    constexpr size_t escapeSize = 7;
    for (size_t at = 0;
         (at = text.find("_x00")) != std::string_view::npos && at + escapeSize <= text.size();) {
        const char* digits = &text[at + 4];
        int8_t ascii = 0;
        const auto [end, problem] = std::from_chars(digits, digits + 2, ascii, 16);
        const bool isEscape = problem == std::errc() && end == digits + 2 && *end == '_' && ascii >= 0;
        out += text.substr(0, at);
        out += isEscape ? static_cast<char>(ascii) : '_';
        text.remove_prefix(at + (isEscape ? escapeSize : 1));
    }
    out += text;
}

}  // namespace reckoner::source
