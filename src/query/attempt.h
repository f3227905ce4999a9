#pragma once

#include <chrono>
#include <list>
#include <set>
#include <string>

#include "query/resolved_policies.h"
#include "query/result_cache.h"
#include "query/service.h"
#include "query/viewing.h"
#include "semantic/measure_request.h"
#include "semantic/request_options.h"

namespace reckoner::query {

/// How long a piece of work may hold its thread.
enum class Effort {
    /// At most some tenths of a millisecond, with nothing to wait for. Even a network thread may do it.
    Instant,
    /// Some milliseconds of native work.
    Quick,
    Slow,
};

/// Where work is done, or has to be. Thrown to have a request tried again there.
struct Place {
    Effort effort = Effort::Instant;
    bool isExport = false;
    /// The remote sources that it may wait for.
    std::set<std::string> sources;
    /// Whether it holds a worker process.
    bool isSql = false;
};

/// Thrown to have a request wait for a later publication.
struct NotYetRead {};
/// Thrown when the version before a refresh cannot answer, to have the request tried on the current one.
struct Outdated {};

/// What has answered, from the quickest.
enum class Server { Rollup, Snapshot, Engine };
std::string_view serverName(Server server);

/// A report or model as one request sees it.
struct Subject {
    const ServedReport& served;
    bool isPrevious;
    /// Lets through what this user may see now.
    plan::Query guard;
    /// The guard's filter in another form, for the snapshot and its rollups only.
    std::optional<CoarserFilter> coarser;
    const catalog::Access& grants;
    /// Null if no column rule binds the user. Otherwise `served` has its report and model.
    const semantic::Sight* sight;
};

/// What the executor knows of a request, whatever becomes of it.
struct RequestNotes {
    /// Of the report, model or dashboard.
    std::string name;
    /// Whether any rule of access binds the user.
    bool restricted = false;
    std::vector<accelerate::Demand> demands;
};

/// One try at answering a request, from one publication and in one place. Questions are written as plain
/// functions of it. One that turns out to need another place, version or publication throws, before it has
/// written anything, and is tried again from the start.
class Attempt {
public:
    struct Setting {
        const Publication& publication;
        const Call& call;
        accelerate::RunContext context;
        const Place& place;
        bool mayUsePrevious;
        std::chrono::steady_clock::time_point started;
        ResultCache& cache;
        ResolvedPolicies& policies;
        RequestNotes& notes;
    };

    explicit Attempt(const Setting& setting) : setting_(setting) {}

    [[nodiscard]] const Publication& publication() const { return setting_.publication; }
    [[nodiscard]] const Call& call() const { return setting_.call; }
    [[nodiscard]] const accelerate::RunContext& context() const { return setting_.context; }
    [[nodiscard]] const TimeZone& zone() const { return context().database.options().timeZone; }
    [[nodiscard]] RequestNotes& notes() const { return setting_.notes; }
    [[nodiscard]] std::chrono::nanoseconds elapsed() const;

    /// Throws Fault::Forbidden for anyone else. `action` completes "only an admin may …".
    void requireAdmin(std::string_view action) const;
    /// Takes in the keys that all requests have. Call it before opening anything.
    void takeOptions(const Json& request);
    [[nodiscard]] bool mayAccelerate() const { return options_.accelerate; }
    [[nodiscard]] plan::Rewriting& rewriting() { return options_.rewriting; }

    /// These bind the request to one version of each, and its policy to the user.
    const Subject& openReport(const std::string& name);
    const Subject& openModel(const std::string& name);
    /// Opens each that it is asked for.
    semantic::ModelFinder modelFinder();
    /// Opens its models, which this request may then read even if the user may not view them. It has only the
    /// filters and tiles that the user can see.
    const semantic::Dashboard& openDashboard(const PublishedDashboard& published);
    /// How many rows of what is open the user may export. Throws Fault::Forbidden if none.
    [[nodiscard]] uint64_t exportLimit() const;
    [[nodiscard]] const Subject& subjectOf(const plan::Rows& rows) const;
    [[nodiscard]] std::vector<const Subject*> subjects() const;
    /// Checks the request's `dataVersion`, once all is open.
    void requireVersion() const;

    void require(Effort effort) const;
    void requireExportThread() const;
    void requireSqlThread(bool isExport) const;
    /// The engine reads only current data.
    void requireEngine(const Subject& subject) const;

    /// The subject's rows, as the engine is to compute them for this user.
    [[nodiscard]] std::shared_ptr<const plan::Rows> rowsForEngine(const Subject& subject) const;

    /// The clock, for criteria. Answers that use it are cached only while it cannot change them.
    int64_t readClock();
    /// Empty if the answer may not be cached. `part` tells apart the answers of one request.
    [[nodiscard]] std::string cacheKey(std::span<const Subject* const> read, size_t part = 0) const;
    [[nodiscard]] std::shared_ptr<const CachedPage> findCached(const std::string& key) const;
    void remember(std::string key, CachedPage& page) const;

    /// Appends `,"meta":{…}}`, which ends an answer.
    void appendMeta(std::string& out, std::span<const Subject* const> read, std::string_view servedBy) const;

    /// The steps of an explanation, when one is asked for.
    Json steps;

private:
    const Subject& open(const PublishedReport& published);
    [[nodiscard]] semantic::GuardContext guardContext() const;
    /// What of it may serve this user. Null if all of it may.
    const ServedReport* narrowedForCaller(const ServedReport& served, const semantic::Sight* sight);
    /// Null if it cannot be resolved ahead of the request.
    ResolvedPolicies::PolicyPtr policyOf(const ServedReport& served,
                                         const semantic::GuardContext& user) const;

    Setting setting_;
    const semantic::Dashboard* dashboard_ = nullptr;
    std::optional<semantic::Dashboard> narrowed_;
    std::list<ServedReport> seen_;
    semantic::RequestOptions options_;
    std::list<Subject> subjects_;
    bool hasReadClock_ = false;
};

}  // namespace reckoner::query
