#pragma once

#include "accelerate/rollup.h"
#include "accelerate/snapshot.h"
#include "query/service.h"
#include "semantic/compilation.h"

namespace reckoner::query {

/// A report or model on one version of its data.
struct ServedReport {
    std::shared_ptr<const semantic::Report> report;
    /// Null for a report. For a model, `report` is its detail rows.
    std::shared_ptr<const semantic::Model> model;
    std::shared_ptr<const accelerate::Inputs> inputs;
    /// Null until it is built.
    accelerate::SnapshotPtr snapshot;
    /// Of just this snapshot. Null while there are none.
    accelerate::RollupsPtr rollups;
    std::string dataVersion;
    std::string dataAsOf;
    /// The sources that the engine would have to fetch files from.
    std::set<std::string> remoteSources;
    /// Differs whenever the report or its data does.
    uint64_t serial = 0;

    /// Null if it can have a snapshot.
    [[nodiscard]] const char* whyNeverStored() const {
        if (!report->accelerate) {
            return "the definition has `accelerate: false`";
        }
        return report->rows->readsClock()
                   ? "a column or join reads the time of day, so the rows cannot be stored"
                   : nullptr;
    }
};

/// With nothing set, its data is still being read, and requests wait.
struct PublishedReport {
    std::optional<ServedReport> current;
    /// The version before a refresh, which is served until the snapshot of `current` is built.
    std::optional<ServedReport> previous;
    std::optional<Error> failure;
    /// Whether it or a dataset that it reads has any rule of access.
    bool isProtected = false;
    /// As semantic::grantsOf gives them.
    catalog::Access grants;

    /// The version whose snapshot answers, or null.
    [[nodiscard]] auto* withSnapshot(this auto& self) {
        if (self.current && self.current->snapshot) {
            return &*self.current;
        }
        return self.previous ? &*self.previous : nullptr;
    }
};

/// With nothing set, its models' data is still being read, and requests wait.
struct PublishedDashboard {
    std::shared_ptr<const semantic::Dashboard> dashboard;
    /// Differs whenever the dashboard does, which its models need not.
    uint64_t serial = 0;
    std::optional<Error> failure;
    catalog::Access grants;
};

/// What direct use of datasets needs.
struct PublishedDatasets {
    catalog::Resources resources;
    /// As project::Resolution has them.
    std::vector<catalog::ResourcePtr> outOfForce;
    std::shared_ptr<const semantic::Compilation> compiled;
    /// Those that have been read, or have failed.
    std::map<std::string, std::expected<source::TablePtr, Error>> tables;
    /// Closed until they have an `access`, whatever reads them.
    std::vector<std::string> closed;
    /// Whether resources may be missing, protected ones among them.
    bool isIncomplete = false;
    bool awaitsMetadata = false;
};

/// Everything that requests can see at one moment. Immutable.
struct Publication {
    std::map<std::string, PublishedReport, std::less<>> reports;
    std::map<std::string, PublishedReport, std::less<>> models;
    std::map<std::string, PublishedDashboard, std::less<>> dashboards;
    std::shared_ptr<const PublishedDatasets> datasets;
    Calendar calendar;
    /// While a shared catalog has never been read: it may hold a stricter `access` than the files.
    bool isForAdminsOnly = false;
    bool exportByDefault = true;
};

/// Where publications come from. Thread-safe, and no method blocks.
class Publisher {
public:
    virtual ~Publisher() = default;

    /// Null while an edit is being taken in, since it may change who sees what.
    virtual std::shared_ptr<const Publication> latest() = 0;
    /// Has a report's data looked at again now, because it was found changed.
    virtual void recheck(const semantic::Report& report) = 0;
    /// Has a dataset read and followed, even if no report needs it.
    virtual void use(const std::string& /*dataset*/) {}
    /// The one listener is called after each publication, and there are at least two a second. Once this
    /// returns, the one before is not running.
    virtual void listen(std::function<void()> listener) = 0;
    [[nodiscard]] virtual std::vector<Measurement> measurements() const = 0;
};

}  // namespace reckoner::query
