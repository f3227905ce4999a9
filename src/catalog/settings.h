#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "base/calendar.h"
#include "base/network.h"
#include "catalog/diagnostics.h"
#include "catalog/network_settings.h"

namespace reckoner::catalog {

constexpr std::string_view settingsFile = "reckoner.yaml";

/// For users' own SQL.
struct SqlLimits {
    /// Pages that run at once. Half as many exports run beside them.
    size_t workers = 4;
    /// For each statement: its memory, and its disk for copies and again for spilling.
    uint64_t memory = 1'000'000'000;
    uint64_t disk = 10'000'000'000;
};

struct Limits {
    /// For the engine and builds together. Mapped snapshots are not counted: they are page cache.
    uint64_t memory = 0;
    /// Disk for all snapshots together, and for the copies of remote files.
    uint64_t snapshots = 200'000'000'000;
    uint64_t mirror = 50'000'000'000;
    /// Disk for all rollups together, and for the query log.
    uint64_t rollups = 20'000'000'000;
    uint64_t queryLog = 200'000'000;
    /// A request that takes this long is listed as slow.
    std::chrono::milliseconds slowQuery = std::chrono::milliseconds(250);
    uint64_t cache = 64'000'000;
    uint64_t requestBytes = 1 << 20;
    /// One uploaded file, and all of them together.
    uint64_t uploadBytes = 1'000'000'000;
    uint64_t uploads = 100'000'000'000;
    std::chrono::milliseconds requestTime = std::chrono::seconds(60);
    std::chrono::milliseconds exportTime = std::chrono::hours(6);
    size_t connections = 1024;
    /// Requests that may wait for a thread, in each of the queues.
    size_t queue = 1024;
    SqlLimits sql;
};

struct CatalogSettings {
    std::string type = "sqlite";
    /// A server's settings, with secrets filled in.
    std::map<std::string, std::string> account;
};

struct SignInSettings;

/// The dataset that holds the organisation tree, and its fields.
struct OrganisationSettings {
    Text dataset;
    Text id;
    Text parent;
    std::optional<Text> label;
};

/// The dataset that describes people, and its fields.
struct DirectorySettings {
    Text dataset;
    Text name;
    std::optional<Text> role;
    /// Each attribute's name and field. `groups` and `unit` are among them.
    std::vector<std::pair<std::string, Text>> attributes;
};

struct SessionSettings {
    std::chrono::milliseconds idle = std::chrono::hours(1);
    std::chrono::milliseconds lifetime = std::chrono::hours(12);
};

struct Settings {
    TimeZone timeZone;
    /// 0 is Monday.
    size_t weekStart = 0;
    /// A month, from 1.
    size_t fiscalYearStart = 1;
    /// Empty, or with a leading slash and no trailing one.
    std::string basePath;
    std::vector<Network> trustedProxies;
    std::optional<TlsSettings> tls;
    std::vector<std::string> corsOrigins;
    /// Never null, once read.
    std::shared_ptr<const SignInSettings> signIn;
    Limits limits;
    SessionSettings sessions;
    CatalogSettings catalog;
    std::chrono::milliseconds auditKeep = std::chrono::days(400);
    uint64_t auditReserve = 100'000'000;
    /// Whether whoever may view may also export, where no `access.export` says otherwise.
    bool exportByDefault = true;
    /// Unset if the tree is kept in the catalog.
    std::optional<OrganisationSettings> organisations;
    std::optional<DirectorySettings> directory;

    /// Those behind `organisations` and `directory`. They are closed to non-admins until they have an
    /// `access`.
    [[nodiscard]] std::vector<std::string> directoryDatasets() const;

    [[nodiscard]] Calendar calendar() const {
        return {.zone = timeZone,
                .weekStart = static_cast<int>(weekStart),
                .fiscalYearStart = static_cast<int>(fiscalYearStart)};
    }
};

/// Empty content gives the defaults.
Settings readSettings(const std::string& content, Diagnostics& diagnostics);

}  // namespace reckoner::catalog
