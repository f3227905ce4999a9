#include "base/time.h"

#include <array>
#include <charconv>
#include <format>

#include "base/text.h"

namespace reckoner {
namespace {

namespace chrono = std::chrono;

// The calendar repeats every 400 years, which extends <chrono>'s range of years to any date.
constexpr int64_t daysPerCycle = 146'097;
constexpr int64_t yearsPerCycle = 400;

void appendTwoDigits(std::string& out, int64_t value) {
    out += static_cast<char>('0' + (value / 10));
    out += static_cast<char>('0' + (value % 10));
}

bool appendInfinity(std::string& out, int64_t value, int64_t infinity) {
    if (value != infinity && value != -infinity) {
        return false;
    }
    out += value < 0 ? "-infinity" : "infinity";
    return true;
}

void appendLocal(std::string& out, int64_t ticks, int scale, int64_t offsetSeconds) {
    const auto ticksPerSecond = static_cast<int64_t>(powerOfTen(scale));
    const int64_t ticksPerDay = secondsPerDay * ticksPerSecond;
    const int64_t sinceMidnight = (ticks % ticksPerDay) + (offsetSeconds * ticksPerSecond);
    const int64_t carriedDays = floorDivide(sinceMidnight, ticksPerDay);
    appendDate(out, (ticks / ticksPerDay) + carriedDays);
    out += 'T';
    appendTime(out, sinceMidnight - (carriedDays * ticksPerDay), scale);
}

class MomentScanner {
public:
    explicit MomentScanner(std::string_view text) : rest_(text) {}

    [[nodiscard]] bool atEnd() const { return rest_.empty(); }

    bool take(std::string_view anyOf) {
        const bool found = !rest_.empty() && anyOf.contains(rest_.front());
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    std::string_view digits(size_t most) {
        const auto found = rest_.substr(0, std::min(most, rest_.find_first_not_of("0123456789")));
        rest_.remove_prefix(found.size());
        return found;
    }

    std::optional<int64_t> number(size_t fewest, size_t most, int64_t largest) {
        const auto found = digits(most);
        int64_t value = 0;
        std::from_chars(found.begin(), found.end(), value);
        return found.size() >= fewest && value <= largest ? std::optional(value) : std::nullopt;
    }

    std::optional<int64_t> days() {
        const bool beforeYearZero = take("-");
        take("+");
        const auto written = number(4, 7, 9'999'999);
        const auto month = take("-") ? number(1, 2, 12) : std::nullopt;
        const auto day = take("-") ? number(1, 2, 31) : std::nullopt;
        if (!written || !month || !day) {
            return std::nullopt;
        }
        const int64_t year = beforeYearZero ? -*written : *written;
        const auto date = chrono::year(static_cast<int>(year % yearsPerCycle)) / static_cast<int>(*month) /
                          static_cast<int>(*day);
        if (!date.ok()) {
            return std::nullopt;
        }
        return chrono::sys_days(date).time_since_epoch().count() + (year / yearsPerCycle * daysPerCycle);
    }

    bool addTime(WrittenMoment& moment) {
        const auto hour = number(1, 2, 24);
        const auto minute = take(":") ? number(2, 2, 59) : std::nullopt;
        const bool hasSeconds = take(":");
        const auto second = hasSeconds ? number(2, 2, 59) : 0;
        const bool hasFraction = hasSeconds && take(".");
        moment.fraction = hasFraction ? digits(std::string_view::npos) : "";
        if (!hour || !minute || !second || (hasFraction && moment.fraction.empty())) {
            return false;
        }
        const int64_t seconds = (*hour * 3600) + (*minute * 60) + *second;
        moment.seconds += seconds;
        moment.hasTime = true;
        return seconds <= secondsPerDay;
    }

    std::optional<int64_t> offset() {
        if (take("Zz")) {
            return 0;
        }
        const int64_t sign = take("-") ? -1 : 1;
        if (sign > 0 && !take("+")) {
            return std::nullopt;
        }
        const auto hours = number(2, 2, 23);
        const auto minutes = take(":") || !atEnd() ? number(2, 2, 59) : 0;
        const auto seconds = take(":") ? number(2, 2, 59) : 0;
        if (!hours || !minutes || !seconds) {
            return std::nullopt;
        }
        return sign * ((*hours * 3600) + (*minutes * 60) + *seconds);
    }

private:
    std::string_view rest_;
};

/// Moves a far moment into years that the zone database can answer for.
chrono::seconds withinZoneRules(int64_t seconds) {
    constexpr int64_t cycle = daysPerCycle * secondsPerDay;
    return chrono::seconds(seconds > 2 * cycle ? cycle + (seconds % cycle) : std::max(seconds, -cycle));
}

}  // namespace

std::optional<TimeZone> TimeZone::named(std::string_view name) {
    TimeZone zone;
    try {
        zone.zone_ = name == "UTC" ? nullptr : chrono::locate_zone(name);
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
    return zone;
}

std::string_view TimeZone::name() const {
    return zone_ == nullptr ? "UTC" : zone_->name();
}

int64_t TimeZone::offsetAt(int64_t utcSeconds) const {
    return zone_ == nullptr
               ? 0
               : zone_->get_info(chrono::sys_seconds(withinZoneRules(utcSeconds))).offset.count();
}

int64_t TimeZone::toUtc(int64_t localSeconds) const {
    if (zone_ == nullptr) {
        return localSeconds;
    }
    const chrono::local_seconds local(withinZoneRules(localSeconds));
    const auto utc = zone_->to_sys(local, chrono::choose::earliest);
    return localSeconds + (utc.time_since_epoch() - local.time_since_epoch()).count();
}

int64_t TimeZone::today() const {
    const int64_t now =
        chrono::floor<chrono::seconds>(chrono::system_clock::now()).time_since_epoch().count();
    return floorDivide(now + offsetAt(now), secondsPerDay);
}

void appendDate(std::string& out, int64_t days) {
    if (appendInfinity(out, days, infiniteDate)) {
        return;
    }
    const chrono::year_month_day date{chrono::sys_days(chrono::days(days % daysPerCycle))};
    const int64_t year = static_cast<int>(date.year()) + (days / daysPerCycle * yearsPerCycle);
    if (year >= 0 && year <= 9999) {
        appendTwoDigits(out, year / 100);
        appendTwoDigits(out, year % 100);
    } else {
        out += std::format("{:+05}", year);
    }
    out += '-';
    appendTwoDigits(out, static_cast<unsigned>(date.month()));
    out += '-';
    appendTwoDigits(out, static_cast<unsigned>(date.day()));
}

void appendTime(std::string& out, int64_t ticks, int scale) {
    const auto ticksPerSecond = static_cast<int64_t>(powerOfTen(scale));
    const int64_t seconds = ticks / ticksPerSecond;
    appendTwoDigits(out, seconds / 3600);
    out += ':';
    appendTwoDigits(out, seconds / 60 % 60);
    out += ':';
    appendTwoDigits(out, seconds % 60);
    if (const int64_t fraction = ticks % ticksPerSecond; fraction != 0) {
        out += std::format(".{:0{}}", fraction, scale);
        while (out.ends_with("000")) {
            out.resize(out.size() - 3);
        }
    }
}

void appendTimestamp(std::string& out, int64_t ticks, int scale) {
    if (!appendInfinity(out, ticks, infiniteTimestamp)) {
        appendLocal(out, ticks, scale, 0);
    }
}

void appendZonedTimestamp(std::string& out, int64_t ticks, int scale, const TimeZone& zone) {
    if (appendInfinity(out, ticks, infiniteTimestamp)) {
        return;
    }
    const int64_t offset = zone.offsetAt(floorDivide(ticks, static_cast<int64_t>(powerOfTen(scale))));
    appendLocal(out, ticks, scale, offset);
    out += offset < 0 ? '-' : '+';
    appendTime(out, std::abs(offset), 0);
    if (offset % 60 == 0) {
        out.resize(out.size() - 3);
    }
}

std::optional<WrittenMoment> parseMoment(std::string_view text) {
    MomentScanner scanner(text);
    const auto days = scanner.days();
    if (!days) {
        return std::nullopt;
    }
    WrittenMoment moment{.seconds = *days * secondsPerDay};
    if (scanner.atEnd()) {
        return moment;
    }
    if (!scanner.take("Tt ") || !scanner.addTime(moment)) {
        return std::nullopt;
    }
    if (scanner.atEnd()) {
        return moment;
    }
    moment.offsetSeconds = scanner.offset();
    return moment.offsetSeconds && scanner.atEnd() ? std::optional(moment) : std::nullopt;
}

std::optional<WrittenMoment> parseTimeOfDay(std::string_view text) {
    MomentScanner scanner(text);
    WrittenMoment moment;
    return scanner.addTime(moment) && scanner.atEnd() ? std::optional(moment) : std::nullopt;
}

std::optional<chrono::milliseconds> parseDuration(std::string_view text) {
    static constexpr auto units = std::to_array<Unit>({
        {"ms millisecond milliseconds", 1},
        {"s sec second seconds", 1000},
        {"m min minute minutes", 60'000},
        {"h hour hours", 3'600'000},
        {"d day days", 86'400'000},
        {"w week weeks", 604'800'000},
    });
    constexpr auto longest = chrono::years(100);
    const auto duration =
        parseQuantity(text, units).transform([](auto n) { return chrono::milliseconds(n); });
    return duration <= longest ? duration : std::nullopt;
}

int64_t microsecondsNow() {
    return chrono::system_clock::now().time_since_epoch() / chrono::microseconds(1);
}

std::string utcText(chrono::system_clock::time_point moment) {
    std::string text;
    appendTimestamp(text, chrono::floor<chrono::milliseconds>(moment).time_since_epoch().count(), 3);
    return text + 'Z';
}

}  // namespace reckoner
