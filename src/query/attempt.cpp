#include "query/attempt.h"

#include <algorithm>
#include <array>

#include "base/hash.h"
#include "dialect/duckdb/statements.h"
#include "query/embedding.h"
#include "semantic/report_request.h"

namespace reckoner::query {
namespace {

bool callsEngine(const decltype(semantic::Guard::tests)& tests) {
    const auto* late = tests.test ? std::get_if<semantic::LateTest>(&*tests.test) : nullptr;
    return late != nullptr ? late->value.expression->as<plan::Attribute>() == nullptr
                           : std::ranges::any_of(tests.parts, callsEngine);
}

std::string versionOf(std::span<const Subject* const> read) {
    if (read.size() == 1) {
        return read.front()->served.dataVersion;
    }
    Fingerprint all;
    for (const Subject* subject : read) {
        all.add(subject->served.dataVersion);
    }
    return all.hex();
}

/// A fault in a definition may name a column, or suggest one.
[[noreturn]] void failAs(const identity::Principal& principal, const Error& failure,
                         const catalog::Access& grants) {
    const auto binds = [&](const catalog::ColumnRule& rule) {
        return !semantic::isIn(rule.except, principal);
    };
    if (failure.fault() == Fault::InvalidProject && std::ranges::any_of(grants.columns, binds)) {
        throw Error(Fault::InvalidProject, "there is a fault in its definition; an admin can see the cause");
    }
    throw Error(failure);
}

}  // namespace

std::string_view serverName(Server server) {
    constexpr auto names = std::to_array<std::string_view>({"rollup", "snapshot", "engine"});
    return names.at(std::to_underlying(server));
}

std::chrono::nanoseconds Attempt::elapsed() const {
    return std::chrono::steady_clock::now() - setting_.started;
}

void Attempt::requireAdmin(std::string_view action) const {
    if (call().principal->role != identity::Role::Admin || call().principal->embedding) {
        throw Error(Fault::Forbidden, "only an admin may {}", action);
    }
}

void Attempt::takeOptions(const Json& request) {
    options_ = semantic::readOptions(request);
    if (!options_.accelerate) {
        requireAdmin("send \"accelerate\": false");
    }
    if (options_.rewriting.skipped.any()) {
        requireAdmin("send skipRewrites");
    }
}

const Subject& Attempt::openReport(const std::string& name) {
    return open(entryNamed(publication().reports, "report", name, *call().principal));
}

const Subject& Attempt::openModel(const std::string& name) {
    const bool isOnDashboard = dashboard_ != nullptr && std::ranges::contains(dashboard_->models, name);
    return open(isOnDashboard ? publication().models.at(name)
                              : entryNamed(publication().models, "model", name, *call().principal));
}

semantic::ModelFinder Attempt::modelFinder() {
    return
        [this](const std::string& name) -> const semantic::Model& { return *openModel(name).served.model; };
}

const semantic::Dashboard& Attempt::openDashboard(const PublishedDashboard& published) {
    if (published.failure) {
        // The cause may be a model's, and quote a value from a row.
        notes().restricted |= call().principal->role != identity::Role::Admin;
        failAs(*call().principal, *published.failure, published.grants);
    }
    dashboard_ = published.dashboard ? published.dashboard.get() : throw NotYetRead();
    bool isNarrowed = false;
    for (const std::string& name : dashboard_->models) {
        const semantic::Sight* sight = openModel(name).sight;
        isNarrowed |= sight != nullptr && sight->lacksDimensionOrMeasure;
    }
    return isNarrowed ? narrowed_.emplace(semantic::narrowedTo(modelFinder(), *dashboard_)) : *dashboard_;
}

uint64_t Attempt::exportLimit() const {
    uint64_t limit = catalog::noRowLimit;
    for (const Subject& subject : subjects_) {
        limit = std::min(
            limit, semantic::exportLimit(subject.grants, *call().principal, publication().exportByDefault));
    }
    semantic::requireWithinExportLimit(limit, 0);
    return limit;
}

ResolvedPolicies::PolicyPtr Attempt::policyOf(const ServedReport& served,
                                              const semantic::GuardContext& user) const {
    const semantic::Report& report = *served.report;
    const bool hasPolicy = report.policy.tests.test || !report.policy.tests.parts.empty();
    if (user.principal.role == identity::Role::Admin || !hasPolicy || report.readsTime) {
        return nullptr;
    }
    if (auto known = setting_.policies.find(call().principal, served)) {
        return known;
    }
    require(Effort::Quick);
    return setting_.policies.add(call().principal, served, semantic::resolveGuard(report.policy, user),
                                 context());
}

semantic::GuardContext Attempt::guardContext() const {
    return {.principal = *call().principal,
            .database = context().database,
            .now = context().now,
            .stop = context().stop};
}

const ServedReport* Attempt::narrowedForCaller(const ServedReport& served, const semantic::Sight* sight) {
    // Whether a rollup exists depends on hidden rows, in ways that whoever wrote the model can arrange.
    const identity::Principal& caller = *call().principal;
    const bool mayBeEditor =
        caller.embedding ? !caller.embedding->isByAdmin : caller.role == identity::Role::Editor;
    const bool shunsRollups = served.rollups && mayBeEditor && !served.report->screens.empty();
    if (sight == nullptr && !shunsRollups) {
        return nullptr;
    }
    ServedReport& seen = seen_.emplace_back(sight == nullptr ? served : seenThrough(*sight, served));
    if (shunsRollups) {
        seen.rollups = nullptr;
    }
    return &seen;
}

std::shared_ptr<const plan::Rows> Attempt::rowsForEngine(const Subject& subject) const {
    return semantic::screenedRows(*subject.served.report, guardContext());
}

const Subject& Attempt::open(const PublishedReport& published) {
    const bool isAdmin = call().principal->role == identity::Role::Admin;
    notes().restricted |= published.isProtected && !isAdmin;
    const bool isPrevious = published.previous && setting_.mayUsePrevious && options_.accelerate;
    if (!isPrevious && published.failure) {
        failAs(*call().principal, *published.failure, published.grants);
    }
    if (!isPrevious && !published.current) {
        throw NotYetRead();
    }
    const ServedReport& served = isPrevious ? *published.previous : *published.current;
    for (const Subject& subject : subjects_) {
        if (subject.served.serial == served.serial) {
            return subject;
        }
    }
    const semantic::Report& report = *served.report;
    const semantic::Sight* sight = sightOf(served, *call().principal);
    if (isClosed(sight)) {
        throw Error(Fault::Forbidden, "{} {}", quote(report.name),
                    sight->isClosed ? "filters or joins on a column that is hidden or masked for you; an "
                                      "admin can allow that by giving it an `access` of its own"
                                    : "has no column that you may see");
    }
    const semantic::GuardContext user = guardContext();
    const ResolvedPolicies::PolicyPtr policy = policyOf(served, user);
    if (callsEngine(report.clockGuard.tests) ||
        (!isAdmin && ((!policy && callsEngine(report.policy.tests)) || !report.joinPolicies.empty()))) {
        require(Effort::Quick);
    }
    const ServedReport* narrowed = narrowedForCaller(served, sight);
    const ServedReport& seen = narrowed != nullptr ? *narrowed : served;
    plan::Query guard = semantic::guardedQuery(report, user, policy ? &policy->filter : nullptr);
    const size_t policyPlace = guard.filter.parts.size() - 1;
    if (const auto& embedding = call().principal->embedding) {
        guard.filter.parts.push_back(embeddedFilter(*this, embedding->isByAdmin ? served : seen));
    }
    std::optional<CoarserFilter> coarser = policy && options_.accelerate ? policy->coarser : std::nullopt;
    if (coarser) {
        plan::Filter whole = guard.filter;
        whole.parts[policyPlace] = std::move(coarser->filter);
        coarser->filter = std::move(whole);
    }
    return subjects_.emplace_back(seen, isPrevious, std::move(guard), std::move(coarser), published.grants,
                                  sight);
}

const Subject& Attempt::subjectOf(const plan::Rows& rows) const {
    return *std::ranges::find(subjects_, &rows,
                              [](const Subject& subject) { return subject.guard.rows.get(); });
}

std::vector<const Subject*> Attempt::subjects() const {
    std::vector<const Subject*> all(subjects_.size());
    std::ranges::transform(subjects_, all.begin(), [](const Subject& subject) { return &subject; });
    return all;
}

void Attempt::requireVersion() const {
    if (!options_.dataVersion || options_.dataVersion == versionOf(subjects())) {
        return;
    }
    if (std::ranges::any_of(subjects_, &Subject::isPrevious)) {
        throw Outdated();
    }
    throw Error(Fault::DataVersionGone,
                "the data has changed since version {}: start again from the first page",
                quote(*options_.dataVersion));
}

void Attempt::require(Effort effort) const {
    if (setting_.place.effort < effort) {
        throw Place{.effort = effort};
    }
}

void Attempt::requireExportThread() const {
    if (!setting_.place.isExport) {
        throw Place{.effort = Effort::Slow, .isExport = true, .sources = setting_.place.sources};
    }
}

void Attempt::requireSqlThread(bool isExport) const {
    if (!setting_.place.isSql) {
        throw Place{.effort = Effort::Slow, .isExport = isExport, .isSql = true};
    }
}

void Attempt::requireEngine(const Subject& subject) const {
    if (subject.isPrevious) {
        throw Outdated();
    }
    const Place& place = setting_.place;
    if (place.effort < Effort::Slow || !std::ranges::includes(place.sources, subject.served.remoteSources)) {
        Place needed{.effort = Effort::Slow, .isExport = place.isExport, .sources = place.sources};
        needed.sources.insert_range(subject.served.remoteSources);
        throw std::move(needed);
    }
}

int64_t Attempt::readClock() {
    hasReadClock_ = true;
    return context().now;
}

std::string Attempt::cacheKey(std::span<const Subject* const> read, size_t part) const {
    const auto readsTime = [](const Subject* subject) { return subject->served.report->readsTime; };
    if (!call().useCache || call().explain || !options_.accelerate || options_.rewriting.skipped.any() ||
        std::ranges::any_of(read, readsTime)) {
        return "";
    }
    std::string key = std::format("{} {} {}:{} {}:{}", questionName(call().question), part,
                                  call().name.size(), call().name, call().body.size(), call().body);
    for (const Subject* subject : read) {
        const std::string guard = dialect::duckdb::filterKey(subject->guard);
        key += std::format(" {} {} {}:{}", subject->served.serial,
                           subject->sight == nullptr ? "" : subject->sight->key, guard.size(), guard);
    }
    return key;
}

std::shared_ptr<const CachedPage> Attempt::findCached(const std::string& key) const {
    return key.empty() ? nullptr : setting_.cache.find(key, context().now);
}

void Attempt::remember(std::string key, CachedPage& page) const {
    if (key.empty()) {
        return;
    }
    if (hasReadClock_) {
        const Timeline clock({.zone = zone()}, Type::of(Kind::TimestampTz));
        page.goodUntil = static_cast<int64_t>(clock.periodOf(context().now, Grain::Hour).high);
    }
    setting_.cache.add(std::move(key), page);
}

void Attempt::appendMeta(std::string& out, std::span<const Subject* const> read,
                         std::string_view servedBy) const {
    const Subject* oldest = std::ranges::min(
        read, {}, [](const Subject* subject) -> std::string_view { return subject->served.dataAsOf; });
    out.append(R"(,"meta":{"servedBy":")").append(servedBy);
    out.append(R"(","dataVersion":")").append(versionOf(read));
    out.append(R"(","dataAsOf":")").append(oldest->served.dataAsOf).append(R"(","elapsedMs":)");
    appendDecimal(out, elapsed() / std::chrono::microseconds(1), 3);
    out += "}}";
}

}  // namespace reckoner::query
