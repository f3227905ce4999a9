#include "identity/audit_row.h"

#include <atomic>
#include <random>

#include "base/server_name.h"
#include "base/text.h"

namespace reckoner::identity {
namespace {

constexpr size_t longestAuditField = 1000;
constexpr size_t longestAuditDetail = 15 << 20;

/// Text that every database takes. An event must never be refused for what a client sent.
std::string storableText(std::string text, size_t mostBytes) {
    if (text.size() > mostBytes) {
        text.resize(mostBytes);
        text += "…";
    }
    if (text.contains('\0')) {
        std::ranges::replace(text, '\0', '\xff');
    }
    if (!isUtf8(text)) {
        text = Json::parse(jsonText(Json(text))).get<std::string>();
    }
    return text;
}

int64_t randomOrigin() {
    std::random_device random;
    return std::uniform_int_distribution<int64_t>()(random);
}

}  // namespace

const store::TableDefinition& auditTable() {
    static const auto tables = store::tablesAfter(store::allMigrations());
    return *std::ranges::find(tables, "reckoner_audit", &store::TableDefinition::name);
}

int64_t nextAuditTime() {
    static std::atomic<int64_t> latest;
    const int64_t now = microsecondsNow();
    int64_t before = latest;
    while (!latest.compare_exchange_weak(before, std::max(now, before + 1))) {
    }
    return std::max(now, before + 1);
}

store::Row auditRow(int64_t time, AuditEvent event) {
    static const int64_t origin = randomOrigin();
    static const std::string server = storableText(serverName(), longestAuditField);
    store::Row row;
    row.values.reserve(10);
    row.values.emplace_back(time);
    row.values.emplace_back(origin);
    row.values.emplace_back(server);
    for (std::string* text :
         {&event.action, &event.subject, &event.outcome, &event.user, &event.actor, &event.address}) {
        row.values.emplace_back(storableText(std::move(*text), longestAuditField));
    }
    row.values.emplace_back(storableText(std::move(event.detail), longestAuditDetail));
    return row;
}

Json auditEntry(const store::Row& row, const TimeZone& zone) {
    std::string time;
    appendZonedTimestamp(time, row.number(0), 6, zone);
    Json entry = {{"time", time}};
    for (size_t column = 2;
         const char* key : {"server", "action", "subject", "outcome", "user", "actor", "address", "detail"}) {
        const std::string& text = row.text(column++);
        entry[key] = text.empty() ? Json() : Json(text);
    }
    // Detail that was cut stays text, and so does what is too deep to write out again.
    constexpr int deepest = 100;
    bool isTooDeep = false;
    const auto noteDepth = [&](int depth, Json::parse_event_t, Json&) {
        isTooDeep |= depth > deepest;
        return !isTooDeep;
    };
    if (Json detail = Json::parse(row.text(9), noteDepth, false); !detail.is_discarded() && !isTooDeep) {
        entry["detail"] = std::move(detail);
    }
    return entry;
}

}  // namespace reckoner::identity
