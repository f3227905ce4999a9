#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace reckoner::source {

/// The spellings of a date, beside ISO 8601, that need no `format`. Each day-first pattern that has a
/// month-first twin comes just before it.
constexpr auto datePatterns = std::to_array<std::string_view>({
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d.%m.%Y",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y年%m月%d日",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%Y%m%d",
});
/// How many patterns, from the first, are twins.
constexpr size_t twinPatterns = 4;
/// Also an integer, so a date only when declared one.
constexpr size_t compactPattern = datePatterns.size() - 1;

/// What may follow such a date.
constexpr auto clockPatterns =
    std::to_array<std::string_view>({"", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"});

struct WrittenDate {
    /// An index of `clockPatterns`.
    size_t clock = 0;
    bool midnight = true;
    bool dayEqualsMonth = false;
};

/// Reads a real date in this pattern. It is stricter than strptime, which reads all that it accepts.
std::optional<WrittenDate> parseDate(std::string_view text, std::string_view pattern);

}  // namespace reckoner::source
