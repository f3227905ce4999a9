#include "project/project.h"

#include "base/cancellation.h"
#include "base/log.h"
#include "identity/outside/settings_check.h"
#include "project/intake.h"

namespace reckoner::project {
namespace {

bool areSoundSettings(const std::string& text, const fs::path& folder, catalog::Diagnostics& problems) {
    const fs::path file = folder / catalog::settingsFile;
    std::error_code failure;
    const bool isUnread =
        text.empty() && fs::exists(fs::symlink_status(file, failure)) && fs::file_size(file, failure) != 0;
    catalog::Diagnostics own;
    identity::checkServerSettings(catalog::readSettings(text, own), folder, own);
    problems.append_range(own);
    const bool isSound = own.empty() && !isUnread;
    if (!isSound) {
        problems.push_back({.at = {.file = std::string(catalog::settingsFile)},
                            .message = "these settings are not in force until their errors are mended"});
    }
    return isSound;
}

}  // namespace

Project::Project(const Folder& folder, Options options)
    : folder_(folder),
      options_(std::move(options)),
      settingsText_(folder.settingsText()),
      settings_(catalog::readSettings(settingsText_, settingsProblems_)),
      records_(folder, settingsProblems_.empty() ? &settings_ : nullptr),
      scratch_(folder.state() / "scratch"),
      database_({.memoryBytes = settings_.limits.memory / 2,
                 .spillFolder = scratch_.path() / "spill",
                 .timeZone = settings_.timeZone}),
      snapshots_({.folder = folder.state() / "snapshots",
                  .scratchFolder = scratchFolder(),
                  .memoryBytes = settings_.limits.memory,
                  .diskBytes = settings_.limits.snapshots,
                  .timeZone = settings_.timeZone,
                  .background = options_.serves}),
      catalogCopy_(catalog(), folder.state() / "published.json", [this] { wake(); }),
      definitions_(folder),
      supply_(folder, database_,
              {.mirrorBytes = settings_.limits.mirror, .startsFromMemory = options_.serves},
              [this] { wake(); }),
      builder_(snapshots_, [this] { wake(); }),
      resolver_(supply_, database_, settings_.calendar(),
                DirectoryFeeds::addedTo(datasetPublishing_.addedTo(options_.needs), settings_)),
      publishing_(supply_, builder_, settings_.calendar()),
      rollups_({.folder = folder.state() / "rollups",
                .diskBytes = settings_.limits.rollups,
                .memoryBytes = settings_.limits.memory},
               [this] { wake(); }),
      queryLog_({.folder = folder.state() / "log",
                 .diskBytes = settings_.limits.queryLog,
                 .slow = settings_.limits.slowQuery,
                 .onEntry = std::bind_front(&Hits::count, &hits_)}) {
    if (const auto earlier = std::exchange(options_.memory, std::nullopt)) {
        doors_.goOnFrom(earlier->definitions);
        resolver_.recall(earlier->resolver);
    }
    if (options_.serves && settingsProblems_.empty()) {
        directory().followCatalog();
    }
    reconcile();
    watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

void Project::wake() {
    const std::scoped_lock lock(shared_);
    isWoken_ = true;
    woken_.notify_one();
}

void Project::watch(const std::stop_token& stop) {
    constexpr auto tick = std::chrono::milliseconds(400);
    while (true) {
        std::unique_lock lock(shared_);
        woken_.wait_for(lock, stop, tick, [&] { return isWoken_; });
        if (stop.stop_requested()) {
            return;
        }
        isWoken_ = false;
        lock.unlock();
        try {
            reconcile();
        } catch (...) {
            const std::scoped_lock reconciling(reconciling_);
            logProblems({{.at = {.file = folder_.path()}, .message = currentError().what()}});
            if (listener_) {
                listener_();
            }
            std::this_thread::sleep_for(tick);
        }
    }
}

void Project::reconcile() {
    const std::scoped_lock reconciling(reconciling_);
    const int64_t today = settings_.timeZone.today();
    datasetPublishing_.takeInUses();
    const std::shared_ptr<const Stored> stored = catalogCopy_.current();
    const uint64_t edits = definitions_.refresh() + stored->serial;
    resolution_ = resolver_.resolve(doors_.judge(definitions_, stored));
    if (const auto failure = catalogFailure(); failure && settingsProblems_.empty()) {
        resolution_.problems.push_back({.at = {.file = std::string(catalog::settingsFile)},
                                        .message = failure->what(),
                                        .fault = Fault::Unavailable});
    }

    const catalog::Diagnostics directoryProblems =
        options_.needs.only ? catalog::Diagnostics() : directories_.follow(resolution_);

    const std::string settingsText = definitions_.settingsText();
    bool hasNewSettings = false;
    if (settingsText == settingsText_) {
        resolution_.problems.append_range(settingsProblems_);
        resolution_.problems.append_range(directoryProblems);
    } else {
        hasNewSettings = areSoundSettings(settingsText, folder_.path(), resolution_.problems);
    }
    const bool isSound =
        !std::ranges::contains(resolution_.problems, Fault::InvalidProject, &catalog::Diagnostic::fault);
    const bool isWhole = keepsState_ && isSound && !options_.needs.only && stored->serial != 0;
    query::Publication next = publishing_.publish(
        resolution_, [&](const auto& key) { return doors_.generationOf(key, resolution_.resources); },
        isWhole);
    next.exportByDefault = settings_.exportByDefault;
    next.datasets = datasetPublishing_.publish(resolution_, settings_.directoryDatasets());
    next.isForAdminsOnly = stored->serial == 0 && catalog().isShared();
    rollupPublishing_.addTo(next, resolution_.compiled, isWhole);
    auto publication = std::make_shared<const query::Publication>(std::move(next));
    supply_.dropUnused();
    logProblems(resolution_.problems);

    std::set<std::string> datasetsToCheck;
    {
        const std::scoped_lock lock(shared_);
        publication_.swap(publication);
        publishedEdits_ = edits;
        publishedDay_ = today;
        problemCount_ = logged_.size();
        datasetsToCheck.swap(datasetsToCheck_);
    }
    for (const std::string& dataset : datasetsToCheck) {
        supply_.checkNow(dataset);
    }
    if (listener_) {
        listener_();
    }
    if (options_.onNewSettings && hasNewSettings) {
        options_.onNewSettings();
    }
    reconciled_.notify_all();
}

void Project::bringUpToDate() {
    const auto readBothDoors = [&] {
        catalogCopy_.reload();
        if (!latest()) {
            reconcile();
        }
    };
    readBothDoors();
    FileEdits edits;
    if (options_.serves) {
        const std::scoped_lock lock(reconciling_);
        edits = editsToTakeIn(doors_.definitions(), resolution_);
        doors_.noteOffered(edits);
    }
    if (!edits.empty()) {
        takeIn(edits, catalog());
        readBothDoors();
    }
}

void Project::keepTakingIn(const std::stop_token& stop) {
    constexpr auto pause = std::chrono::seconds(1);
    std::string lastFailure;
    std::unique_lock lock(reconciling_);
    const auto hasWork = [&] { return !editsToTakeIn(doors_.definitions(), resolution_).empty(); };
    while (reconciled_.wait(lock, stop, hasWork) && !stop.stop_requested()) {
        lock.unlock();
        try {
            bringUpToDate();
            lastFailure.clear();
        } catch (...) {
            if (const Error error = currentError();
                std::exchange(lastFailure, error.what()) != error.what()) {
                logEvent(LogLevel::Warning, "edits_not_recorded", {{"cause", lastFailure}});
            }
        }
        lock.lock();
        reconciled_.wait_for(lock, stop, pause, [&] { return !hasWork(); });
    }
}

Definitions Project::definitions() {
    const std::scoped_lock lock(reconciling_);
    return doors_.definitions();
}

Memory Project::memory() {
    const std::scoped_lock lock(reconciling_);
    return {.definitions = doors_.definitions(), .resolver = resolver_.memory()};
}

Standing Project::standing() const {
    return {.definitions = doors_.definitions(),
            .resolution = resolution_,
            .directoryDatasets = settings_.directoryDatasets()};
}

Standing Project::catchUp() {
    bringUpToDate();
    const std::scoped_lock lock(reconciling_);
    return standing();
}

std::unique_ptr<Trial> Project::startTrial() {
    bringUpToDate();
    const std::scoped_lock lock(reconciling_);
    return std::make_unique<Trial>(Trial::Origin{.standing = standing(),
                                                 .supply = supply_,
                                                 .resolver = resolver_,
                                                 .publication = publication_,
                                                 .snapshots = snapshots_,
                                                 .scratchFolder = scratchFolder()});
}

void Project::logProblems(const catalog::Diagnostics& problems) {
    std::set<catalog::Diagnostic> present(problems.begin(), problems.end());
    for (const catalog::Diagnostic& problem : present) {
        if (!logged_.contains(problem)) {
            logEvent(problem.fault == Fault::Unavailable ? LogLevel::Warning : LogLevel::Error,
                     "project_problem", {{"code", errorCode(problem.fault)}, {"message", problem.text()}});
        }
    }
    if (present.empty() && !logged_.empty()) {
        logEvent(LogLevel::Info, "project_mended");
    }
    logged_ = std::move(present);
}

Project::View Project::settle(const std::stop_token& stop,
                              std::optional<std::chrono::milliseconds> patience) {
    std::unique_lock lock(reconciling_);
    const auto isSettled = [&] { return !resolution_.isPending(); };
    patience ? reconciled_.wait_for(lock, stop, *patience, isSettled)
             : reconciled_.wait(lock, stop, isSettled);
    throwIfStopped(stop);
    return {.resolution = resolution_, .targets = publishing_.targets(), .publication = publication_};
}

void Project::withSupply(const std::function<void(Supply&)>& step) {
    const std::scoped_lock lock(reconciling_);
    step(supply_);
}

void Project::openSnapshots() {
    builder_.openExisting();
    reconcile();
    rollups_.openExisting();
    reconcile();
}

void Project::followQueryLog() {
    queryLog_.follow([this](const query::LogEntry& entry) { rollups_.observe(entry.time, entry.demands); });
}

std::vector<accelerate::RollupFacts> Project::buildRollups(const std::stop_token& stop) {
    {
        const std::scoped_lock lock(reconciling_);
        keepsState_ = true;
    }
    builder_.openExisting();
    reconcile();
    followQueryLog();
    rollups_.buildNow(stop);
    reconcile();
    return rollups_.facts();
}

void Project::startServing() {
    followQueryLog();
    builder_.start();
    rollups_.start();
    intake_ = std::jthread([this](const std::stop_token& stop) { keepTakingIn(stop); });
    const std::scoped_lock lock(reconciling_);
    logged_.clear();
    logProblems(resolution_.problems);
}

std::shared_ptr<const query::Publication> Project::latest() {
    const uint64_t edits = definitions_.edits() + catalogCopy_.serial();
    const int64_t today = settings_.timeZone.today();
    std::unique_lock lock(shared_);
    if (edits <= publishedEdits_ && today == publishedDay_) {
        return publication_;
    }
    lock.unlock();
    wake();
    return nullptr;
}

void Project::recheck(const semantic::Report& report) {
    const std::scoped_lock lock(shared_);
    datasetsToCheck_.insert(report.rows->from.dataset);
    for (const plan::Join& join : report.rows->joins) {
        datasetsToCheck_.insert(join.scan.dataset);
    }
}

void Project::use(const std::string& dataset) {
    if (datasetPublishing_.use(dataset)) {
        wake();
    }
}

void Project::listen(std::function<void()> listener) {
    const std::scoped_lock lock(reconciling_);
    listener_ = std::move(listener);
}

std::vector<query::Measurement> Project::measurements() const {
    const auto number = [](auto count) { return static_cast<double>(count); };
    const accelerate::Builder::Counts builds = builder_.counts();
    const std::vector<accelerate::RollupFacts> rollups = rollups_.facts();
    const std::scoped_lock lock(shared_);
    std::vector<query::Measurement> all = {
        {.name = "project_problems",
         .help = "Faults in the project or its data.",
         .value = number(problemCount_),
         .isForAdmins = true},
        {.name = "snapshot_builds_total",
         .help = "Snapshots built or refreshed.",
         .value = number(builds.built),
         .isForAdmins = true},
        {.name = "snapshot_failures_total",
         .help = "Builds that failed.",
         .value = number(builds.failed),
         .isForAdmins = true},
        {.name = "audit_has_room",
         .help = "0 while users are refused because the audit log has no room.",
         .value = records_.audit.hasRoom() ? 1.0 : 0.0},
    };
    const auto addSnapshots = [&](std::string_view kind, const auto& allPublished) {
        for (const auto& [name, published] : allPublished) {
            const bool built = published.current && published.current->snapshot;
            all.push_back({.name = "snapshot_bytes",
                           .help = "Size of a report's or model's snapshot, or 0 while none is up to date.",
                           .labels = {{kind, name}},
                           .value = built ? number(published.current->snapshot->files().bytes()) : 0,
                           .isForAdmins = published.isProtected});
        }
    };
    addSnapshots("report", publication_->reports);
    addSnapshots("model", publication_->models);
    all.append_range(rollupMeasurements(rollups, *publication_));
    return all;
}

}  // namespace reckoner::project
