#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/number.h"

namespace reckoner {

constexpr int64_t secondsPerDay = 86'400;

/// An IANA time zone. Cheap to copy, and safe to share between threads.
class TimeZone {
public:
    /// UTC.
    TimeZone() = default;
    static std::optional<TimeZone> named(std::string_view name);

    [[nodiscard]] std::string_view name() const;
    /// Seconds that local time is ahead of UTC at a moment.
    [[nodiscard]] int64_t offsetAt(int64_t utcSeconds) const;
    /// A local time that occurs twice means the first; one that is skipped, the moment of the skip.
    [[nodiscard]] int64_t toUtc(int64_t localSeconds) const;
    /// Days since 1970, here and now.
    [[nodiscard]] int64_t today() const;

private:
    const std::chrono::time_zone* zone_ = nullptr;
};

/// The numbers that stand for SQL's `infinity`; `-infinity` is their negation.
constexpr int64_t infiniteDate = std::numeric_limits<int32_t>::max();
constexpr int64_t infiniteTimestamp = std::numeric_limits<int64_t>::max();

// These append ISO 8601. `ticks` are 10^-scale seconds, and a fraction is written only when there is one.
void appendDate(std::string& out, int64_t days);
void appendTime(std::string& out, int64_t ticks, int scale);
void appendTimestamp(std::string& out, int64_t ticks, int scale);
void appendZonedTimestamp(std::string& out, int64_t ticks, int scale, const TimeZone& zone);

/// A date or timestamp as it was written.
struct WrittenMoment {
    /// Since 1970, on the writer's clock.
    int64_t seconds = 0;
    /// The digits after the point; a view of the parsed text.
    std::string_view fraction;
    bool hasTime = false;
    std::optional<int64_t> offsetSeconds;
};

/// Reads `2025-01-31`, optionally followed by `T` or a space, a time, and `Z` or an offset.
std::optional<WrittenMoment> parseMoment(std::string_view text);
/// Reads `15:00`, `15:00:30` or `15:00:30.25`.
std::optional<WrittenMoment> parseTimeOfDay(std::string_view text);

/// Reads a span such as `30 s`, `5 minutes` or `90d`.
std::optional<std::chrono::milliseconds> parseDuration(std::string_view text);

/// Since 1970.
int64_t microsecondsNow();

/// The moment in UTC, to the millisecond.
std::string utcText(std::chrono::system_clock::time_point moment);

}  // namespace reckoner
