#include "source/typing/date_spelling.h"

#include <chrono>

#include "base/text.h"

namespace reckoner::source {
namespace {

constexpr auto monthNames =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                     "september", "october", "november", "december"});

struct PatternScanner {
    std::string_view rest;
    int year = 0;
    int month = 0;
    int day = 0;
    int hour = 0;
    int minute = 0;
    int second = 0;
    int fraction = 0;

    bool match(std::string_view pattern) {
        for (size_t i = 0; i < pattern.size(); ++i) {
            if (!(pattern[i] == '%' ? field(pattern[++i]) : word(pattern.substr(i, 1)))) {
                return false;
            }
        }
        return true;
    }

    bool word(std::string_view expected) {
        const bool found = equalIgnoringAsciiCase(rest.substr(0, expected.size()), expected);
        rest.remove_prefix(found ? expected.size() : 0);
        return found;
    }

    bool number(int& value, size_t fewest, size_t most, int largest) {
        size_t count = 0;
        for (value = 0; count < std::min(most, rest.size()) && rest[count] >= '0' && rest[count] <= '9';
             ++count) {
            value = (value * 10) + (rest[count] - '0');
        }
        rest.remove_prefix(count);
        return count >= fewest && value <= largest;
    }

    bool monthName(size_t letters) {
        month = 0;
        return std::ranges::any_of(monthNames, [&](std::string_view name) {
            ++month;
            return word(name.substr(0, letters));
        });
    }

    bool field(char letter) {
        switch (letter) {
            case 'Y':
                return number(year, 4, 4, 9999) && year > 0;
            case 'm':
                return number(month, 1, 2, 12);
            case 'd':
                return number(day, 1, 2, 31);
            case 'b':
                return monthName(3);
            case 'B':
                return monthName(std::string_view::npos);
            case 'H':
                return number(hour, 1, 2, 23);
            case 'I':
                return number(hour, 1, 2, 12) && hour > 0;
            case 'M':
                return number(minute, 2, 2, 59);
            case 'S':
                return number(second, 2, 2, 59);
            case 'f':
                return number(fraction, 1, 6, 999'999);
            default:
                hour %= 12;
                if (word("pm")) {
                    hour += 12;
                    return true;
                }
                return word("am");
        }
    }
};

}  // namespace

std::optional<WrittenDate> parseDate(std::string_view text, std::string_view pattern) {
    PatternScanner date{.rest = text};
    if (!date.match(pattern) || !(std::chrono::year(date.year) / date.month / date.day).ok()) {
        return std::nullopt;
    }
    if (pattern == datePatterns[compactPattern] && text.size() - date.rest.size() != 8) {
        return std::nullopt;
    }
    for (size_t clock = 0; clock < clockPatterns.size(); ++clock) {
        if (PatternScanner time = date; time.match(clockPatterns.at(clock)) && time.rest.empty()) {
            return WrittenDate{.clock = clock,
                               .midnight = time.hour + time.minute + time.second + time.fraction == 0,
                               .dayEqualsMonth = date.day == date.month};
        }
    }
    return std::nullopt;
}

}  // namespace reckoner::source
