#pragma once

#include "project/dataset_publishing.h"
#include "project/directory_feeds.h"
#include "project/hits.h"
#include "project/publishing.h"
#include "project/records.h"
#include "project/rollup_publishing.h"
#include "project/trial.h"
#include "query/query_log.h"

namespace reckoner::project {

/// What a project knows that its files and catalog do not say, such as what last worked.
struct Memory {
    Definitions definitions;
    Resolver::Memory resolver;
};

struct Options {
    Needs needs;
    /// A server builds at low priority, and starts from what it knew when it last ran.
    bool serves = false;
    /// Called, on another thread, while the settings' file is sound and differs from those in use.
    std::function<void()> onNewSettings;
    /// Of the project that this one takes over from, with new settings.
    std::optional<Memory> memory;
};

/// A running project: follows its files and data on a thread of its own, and publishes what can be served.
class Project final : public query::Publisher {
public:
    /// What a command needs of a project at one moment.
    struct View {
        Resolution resolution;
        std::vector<accelerate::Target> targets;
        std::shared_ptr<const query::Publication> publication;
    };

    /// With faults in the settings, it runs on the defaults and reports them among its problems.
    Project(const Folder& folder, Options options);

    [[nodiscard]] const Folder& folder() const { return folder_; }
    [[nodiscard]] const catalog::Settings& settings() const { return settings_; }
    [[nodiscard]] const catalog::Diagnostics& settingsProblems() const { return settingsProblems_; }
    [[nodiscard]] store::Database& catalog() { return records_.database; }
    [[nodiscard]] identity::Audit& audit() { return records_.audit; }
    [[nodiscard]] identity::LiveDirectory& directory() { return directories_.directory(); }
    [[nodiscard]] duck::Database& database() { return database_; }
    [[nodiscard]] const accelerate::SnapshotStore& snapshots() const { return snapshots_; }
    [[nodiscard]] const accelerate::RollupKeeper& rollups() const { return rollups_; }
    [[nodiscard]] const accelerate::Builder& builder() const { return builder_; }
    [[nodiscard]] const Hits& hits() const { return hits_; }
    [[nodiscard]] query::QueryLog& queryLog() { return queryLog_; }
    [[nodiscard]] fs::path scratchFolder() const { return scratch_.path().parent_path(); }

    /// Waits until all the needed data has been read or has failed, or for `patience` at most.
    View settle(const std::stop_token& stop,
                std::optional<std::chrono::milliseconds> patience = std::nullopt);
    /// Runs a step that needs the project's sources, which are not thread-safe.
    void withSupply(const std::function<void(Supply&)>& step);
    /// Publishes the snapshots and rollups that are on disk before it returns.
    void openSnapshots();
    /// Builds the rollups that dashboards and the query log call for, on the snapshots that are on disk.
    std::vector<accelerate::RollupFacts> buildRollups(const std::stop_token& stop);
    /// Starts building in the background, and logs the problems that stand.
    void startServing();

    /// The documents as last judged, whether or not they are needed.
    Definitions definitions();
    Memory memory();
    /// Reads the catalog and the files afresh. A server also takes in the files' edits. Blocks, and throws if
    /// the catalog cannot be reached.
    Standing catchUp();
    /// On the project as `catchUp` leaves it.
    std::unique_ptr<Trial> startTrial();
    /// Why the project runs on its last copy of the catalog, if it does.
    [[nodiscard]] std::optional<Error> catalogFailure() const { return catalogCopy_.failure(); }

    std::shared_ptr<const query::Publication> latest() override;
    void recheck(const semantic::Report& report) override;
    void use(const std::string& dataset) override;
    void listen(std::function<void()> listener) override;
    [[nodiscard]] std::vector<query::Measurement> measurements() const override;

private:
    void wake();
    void watch(const std::stop_token& stop);
    void reconcile();
    /// With `reconciling_` held.
    [[nodiscard]] Standing standing() const;
    void bringUpToDate();
    void keepTakingIn(const std::stop_token& stop);
    void followQueryLog();
    void logProblems(const catalog::Diagnostics& problems);

    Folder folder_;
    Options options_;
    std::string settingsText_;
    catalog::Diagnostics settingsProblems_;
    catalog::Settings settings_;
    Records records_;
    ScratchFolder scratch_;
    duck::Database database_;
    accelerate::SnapshotStore snapshots_;

    /// Guards what requests and other threads touch, and is never held for long.
    mutable std::mutex shared_;
    std::condition_variable_any woken_;
    bool isWoken_ = false;
    std::set<std::string> datasetsToCheck_;
    size_t problemCount_ = 0;

    CatalogCopy catalogCopy_;

    /// Guards the rest, and is held for a whole reconciliation.
    std::mutex reconciling_;
    std::condition_variable_any reconciled_;
    DefinitionFiles definitions_;
    Doors doors_{folder_};
    Supply supply_;
    accelerate::Builder builder_;
    DatasetPublishing datasetPublishing_;
    Resolver resolver_;
    DirectoryFeeds directories_{settings_, catalog(), database_, [this] { wake(); }};
    Publishing publishing_;
    accelerate::RollupKeeper rollups_;
    RollupPublishing rollupPublishing_{rollups_};
    Hits hits_;
    /// After the keeper and the hits, which it tells of its entries until it is destroyed.
    query::QueryLog queryLog_;
    /// Whether this process looks after what is on disk, and so may remove what nothing needs.
    bool keepsState_ = options_.serves;
    Resolution resolution_;
    std::set<catalog::Diagnostic> logged_;
    std::function<void()> listener_;

    // Guarded by `shared_`, and after the sources that their tables use.
    std::shared_ptr<const query::Publication> publication_;
    uint64_t publishedEdits_ = 0;
    int64_t publishedDay_ = 0;

    std::jthread watcher_;
    std::jthread intake_;
};

}  // namespace reckoner::project
