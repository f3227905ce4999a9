#include "project/history.h"

#include "base/text.h"
#include "base/time.h"
#include "base/utf8.h"
#include "catalog/document_text.h"
#include "catalog/secrets.h"

namespace reckoner::project {
namespace {

constexpr std::string_view selectVersions =
    "SELECT version, document, author, published_at, note, door, by_editor FROM reckoner_versions "
    "WHERE kind = ? AND name = ?";

Version versionIn(const store::Row& row) {
    return {.number = row.number(0),
            .document = row.text(1),
            .author = row.text(2),
            .time = row.number(3),
            .note = row.text(4),
            .door = row.text(5) == doorName(Door::File) ? Door::File : Door::Api,
            .isByEditor = row.number(6) != 0};
}

int64_t numberOrZero(const std::vector<store::Row>& rows) {
    return rows.empty() || rows.front().isNull(0) ? 0 : rows.front().number(0);
}

}  // namespace

std::string_view doorName(Door door) {
    return door == Door::File ? "file" : "api";
}

bool isStorableName(std::string_view name) {
    constexpr ptrdiff_t mostCharacters = 255;
    return std::ranges::count_if(name, startsCharacter) <= mostCharacters && !name.contains('\0');
}

std::vector<store::Value> parametersOf(const catalog::ResourceKey& key, std::vector<store::Value> more) {
    more.insert(more.begin(), {std::string(kindName(key.kind)), key.name});
    return more;
}

catalog::ResourceKey keyOf(const store::Row& row) {
    return {.kind = catalog::resourceKindNamed(row.text(0)), .name = row.text(1)};
}

int64_t lastStamp(store::Transaction& transaction) {
    return numberOrZero(transaction.query("SELECT max(stamp) FROM reckoner_resources"));
}

int64_t lastStamp(store::Transaction& transaction, const catalog::ResourceKey& key) {
    return numberOrZero(transaction.query("SELECT stamp FROM reckoner_resources WHERE kind = ? AND name = ?",
                                          parametersOf(key)));
}

std::vector<Version> versionsOf(store::Transaction& transaction, const catalog::ResourceKey& key) {
    return transaction.query(std::format("{} ORDER BY version DESC", selectVersions), parametersOf(key)) |
           std::views::transform(versionIn) | std::ranges::to<std::vector>();
}

Version versionOf(store::Transaction& transaction, const catalog::ResourceKey& key, int64_t number) {
    const auto rows =
        transaction.query(std::format("{} AND version = ?", selectVersions), parametersOf(key, {number}));
    if (rows.empty()) {
        throw Error(Fault::NotFound, "{} {} has no version {}", kindName(key.kind), quote(key.name), number);
    }
    return versionIn(rows.front());
}

Change::Change(store::Transaction& transaction, catalog::ResourceKey key, Door door,
               identity::AuditEvent event)
    : transaction_(transaction),
      key_(std::move(key)),
      door_(door),
      event_(std::move(event)),
      stamp_(lastStamp(transaction) + 1) {
    for (const store::Row& row : transaction.query(
             "SELECT version, archived, api_stamp FROM reckoner_resources WHERE kind = ? AND name = ?",
             parametersOf(key_))) {
        version_ = row.number(0);
        isArchived_ = row.number(1) != 0;
        apiStamp_ = row.number(2);
    }
}

void Change::publish(const catalog::Resource& resource, const std::string& author, const std::string& note) {
    const catalog::Node safe = withoutSecrets(*resource.document);
    transaction_.execute(
        "INSERT INTO reckoner_versions (kind, name, version, document, author, published_at, note, door, "
        "by_editor) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        parametersOf(key_, {++version_, documentJson(safe), author, microsecondsNow(), note,
                            std::string(doorName(door_)), static_cast<int64_t>(resource.isByEditor)}));
    remember(fingerprintOf(safe));
    finish(false, note);
}

void Change::archive(const std::string& note) {
    remember(noDocument);
    finish(true, note);
}

void Change::bringBack(const std::string& note) {
    finish(false, note);
}

// The file still lacks the API's edit. So that counts as coming after it, and the file's next edit conflicts.
void Change::overrule(const std::string& fingerprint, const std::string& note) {
    remember(fingerprint);
    ++stamp_;
    finish(isArchived_, note);
}

void Change::remember(std::string_view fingerprint) {
    transaction_.execute("DELETE FROM reckoner_fingerprints WHERE kind = ? AND name = ? AND fingerprint = ?",
                         parametersOf(key_, {std::string(fingerprint)}));
    transaction_.execute(
        "INSERT INTO reckoner_fingerprints (kind, name, fingerprint, stamp) VALUES (?, ?, ?, ?)",
        parametersOf(key_, {std::string(fingerprint), stamp_}));
}

void Change::finish(bool archived, const std::string& note) {
    transaction_.execute("DELETE FROM reckoner_resources WHERE kind = ? AND name = ?", parametersOf(key_));
    transaction_.execute(
        "INSERT INTO reckoner_resources (kind, name, version, archived, stamp, api_stamp, changed_at) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        parametersOf(key_, {version_, static_cast<int64_t>(archived), stamp_,
                            door_ == Door::Api ? stamp_ : apiStamp_, microsecondsNow()}));
    transaction_.touch(store::Topic::Resources);
    event_.subject = key_.text();
    event_.detail = jsonText({{"version", version_}, {"door", doorName(door_)}, {"note", note}});
    identity::Audit::recordIn(transaction_, event_);
}

}  // namespace reckoner::project
