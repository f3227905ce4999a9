#include "identity/audit_search.h"

#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "identity/audit_row.h"

namespace reckoner::identity {
namespace {

constexpr int64_t mostAuditEntries = 1000;
// An event may hold a request of a megabyte.
constexpr size_t eventsPerFetch = 50;
constexpr size_t mostAuditPageBytes = 16 << 20;
constexpr int64_t eventsPerStretch = 100'000;
constexpr std::chrono::seconds auditSearchTime(5);

// MySQL takes no range of an index from a comparison of rows, so the times are bounded as well.
constexpr std::string_view betweenPlaces =
    "FROM reckoner_audit WHERE happened BETWEEN ? AND ? "
    "AND (happened, origin) >= (?, ?) AND (happened, origin) < (?, ?)";
constexpr std::string_view newestFirst = "ORDER BY happened DESC, origin DESC";

std::optional<int64_t> wholeNumberIn(std::string_view text) {
    int64_t number = 0;
    const bool fits = std::from_chars(text.begin(), text.end(), number).ec == std::errc();
    return fits && isDigits(text) ? std::optional(number) : std::nullopt;
}

/// The first microsecond of a day or a moment, and the first after it.
std::pair<int64_t, int64_t> microsecondsOf(std::string_view key, const std::string& text,
                                           const TimeZone& zone) {
    constexpr int64_t million = 1'000'000;
    const auto moment = parseMoment(text);
    if (!moment) {
        throw Error(Fault::InvalidRequest,
                    "`{}` must be a date or a time such as 2025-01-31T09:30:00Z, not {}", key, quote(text));
    }
    const auto utc = [&](int64_t seconds) {
        return (moment->offsetSeconds ? seconds - *moment->offsetSeconds : zone.toUtc(seconds)) * million;
    };
    const int64_t first =
        utc(moment->seconds) + wholeNumberIn(std::format("{:0<6.6}", moment->fraction)).value_or(0);
    if (!moment->hasTime) {
        return {first, utc(moment->seconds + secondsPerDay)};
    }
    return {first, first + (moment->fraction.empty() ? million : 1)};
}

}  // namespace

AuditSearch::AuditSearch(const Json& request, const TimeZone& zone) : zone_(zone) {
    for (const auto& [key, value] : request.items()) {
        if (!value.is_null()) {
            take(key, value.is_string() ? value.get<std::string>() : jsonText(value));
        }
    }
}

void AuditSearch::take(std::string_view key, const std::string& value) {
    if (key == "user") {
        conditions_ += " AND (user_name = ? OR actor = ?)";
        values_.insert(values_.end(), 2, value);
    } else if (key == "action" || key == "subject") {
        conditions_ += std::format(" AND {}_name = ?", key);
        values_.emplace_back(value);
    } else if (key == "from") {
        from_.time = microsecondsOf(key, value, zone_).first;
    } else if (key == "to") {
        before_ = std::min(before_, Place{.time = microsecondsOf(key, value, zone_).second});
    } else if (key == "limit") {
        limit_ = wholeNumberIn(value).value_or(0);
        if (limit_ < 1 || limit_ > mostAuditEntries) {
            throw Error(Fault::InvalidRequest, "`limit` must be from 1 to {}, not {}", mostAuditEntries,
                        quote(value));
        }
    } else if (key == "cursor") {
        const size_t dash = value.find('-');
        const auto time = wholeNumberIn(value.substr(0, dash));
        const auto origin = wholeNumberIn(value.substr(dash + 1));
        if (dash == std::string::npos || !time || !origin) {
            throw Error(Fault::InvalidRequest, "`cursor` must be the `next` of a page, not {}", quote(value));
        }
        before_ = std::min(before_, Place{.time = *time, .origin = *origin});
    } else {
        throw Error(Fault::InvalidRequest,
                    "there is no parameter {}: use user, action, subject, from, to, limit or cursor",
                    quote(key));
    }
}

std::optional<AuditSearch::Place> AuditSearch::endOfStretch(store::Transaction& transaction,
                                                            Place before) const {
    if (conditions_.empty()) {
        return std::nullopt;
    }
    const auto rows = transaction.query(
        std::format("SELECT happened, origin {} {} LIMIT 1 OFFSET ?", betweenPlaces, newestFirst),
        {from_.time, before.time, from_.time, from_.origin, before.time, before.origin, eventsPerStretch});
    if (rows.empty()) {
        return std::nullopt;
    }
    return Place{.time = rows[0].number(0), .origin = rows[0].number(1)};
}

std::vector<store::Row> AuditSearch::matches(store::Transaction& transaction, Place from, Place before,
                                             size_t most) const {
    std::vector<store::Value> values = {from.time,   before.time, from.time,
                                        from.origin, before.time, before.origin};
    values.append_range(values_);
    values.emplace_back(static_cast<int64_t>(most));
    return transaction.query(std::format("SELECT {} {}{} {} LIMIT ?", store::columnList(auditTable()),
                                         betweenPlaces, conditions_, newestFirst),
                             values);
}

Json AuditSearch::page(store::Transaction& transaction) const {
    const auto deadline = std::chrono::steady_clock::now() + auditSearchTime;
    const auto placeOf = [](const store::Row& row) {
        return Place{.time = row.number(0), .origin = row.number(1)};
    };
    std::vector<store::Row> rows;
    size_t bytes = 0;
    const auto isFull = [&] { return rows.size() > limit_ || bytes > mostAuditPageBytes; };
    std::optional<Place> next = before_;
    do {
        Place before = *next;
        next = endOfStretch(transaction, before);
        for (size_t found = eventsPerFetch; found == eventsPerFetch && !isFull();) {
            std::vector<store::Row> some = matches(transaction, next.value_or(from_), before, eventsPerFetch);
            found = some.size();
            for (store::Row& row : some) {
                bytes += row.textBytes();
                before = placeOf(rows.emplace_back(std::move(row)));
            }
        }
    } while (next && !isFull() && std::chrono::steady_clock::now() < deadline);
    if (isFull()) {
        rows.resize(std::min<size_t>(rows.size(), limit_));
        next = placeOf(rows.back());
    }
    Json events = Json::array();
    for (const store::Row& row : rows) {
        events.push_back(auditEntry(row, zone_));
    }
    return {{"events", std::move(events)},
            {"next", next ? Json(std::format("{}-{}", next->time, next->origin)) : Json()}};
}

}  // namespace reckoner::identity
