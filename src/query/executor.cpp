#include "query/executor.h"

#include "base/cancellation.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/text.h"
#include "query/call_audit.h"
#include "query/embedding.h"
#include "query/engine.h"

namespace reckoner::query {

using Clock = std::chrono::steady_clock;

namespace {

std::string subjectText(const Call& call, const RequestNotes& notes) {
    if (call.question == Question::Sql) {
        return notes.name;
    }
    return std::format("{} {}", subjectKind(call.question), quote(notes.name));
}

}  // namespace

struct Executor::Job {
    Call call;
    Completion done;
    Delivery delivery;
    Clock::time_point started = Clock::now();
    int64_t now = microsecondsNow();

    Place place;
    bool mayUsePrevious = true;
    bool isAudited = false;
    RequestNotes notes;
    std::optional<Clock::time_point> foundChangedAt;
};

Executor::Executor(Publisher& publisher, duck::Database& database, const ExecutorOptions& options)
    : publisher_(publisher),
      database_(database),
      mostQueued_(options.mostQueued),
      log_(options.log),
      audit_(options.audit),
      cache_(options.cacheBytes),
      sql_(publisher, options.sql, database.options().timeZone),
      exports_(std::max(4U, coreCount()), options.mostQueued),
      engine_(std::max(4U, coreCount() / 2), options.mostQueued),
      quick_(std::max(2U, coreCount()), options.mostQueued) {
    publisher_.listen([this] { wakeParked(); });
}

Executor::~Executor() {
    publisher_.listen(nullptr);
}

void Executor::ask(Call call, Completion done) {
    admit({.call = std::move(call), .done = std::move(done)});
}

void Executor::exportRows(Call call, format::Format format, format::ByteSink sink, Completion done) {
    const auto makeWriter = [this, format, sink = std::move(sink)](std::vector<format::Column> columns) {
        return format::makeWriter(format, std::move(columns), database_.options().timeZone, sink);
    };
    writeRows(std::move(call), semantic::Extent::AllRows, makeWriter, std::move(done));
}

void Executor::writeRows(Call call, semantic::Extent extent, WriterFactory makeWriter, Completion done) {
    admit({.call = std::move(call),
           .done = std::move(done),
           .delivery = {.extent = extent, .makeWriter = std::move(makeWriter)}});
}

// Handing a request to another thread costs more than answering it from a rollup. What a page costs is not
// known beforehand.
void Executor::admit(Job job) {
    constexpr size_t mostInstantBytes = 4096;
    ++running_;
    const JobPtr admitted = std::make_shared<Job>(std::move(job));
    const Call& call = admitted->call;
    if (audit_ != nullptr && call.question <= Question::Detail) {
        try {
            audit_->requireRoomFor(*call.principal);
            admitted->isAudited = true;
        } catch (const Error& error) {
            return complete(*admitted, std::unexpected(error));
        }
    }
    const bool mayBeInstant = call.question == Question::Query || call.question == Question::Values;
    if (mayBeInstant && !call.explain && !admitted->delivery.makeWriter &&
        call.body.size() <= mostInstantBytes) {
        return run(admitted);
    }
    admitted->place.effort = call.question == Question::Log ? Effort::Slow : Effort::Quick;
    submit(admitted);
}

Lane& Executor::laneAt(const Place& place) {
    if (place.isSql) {
        const size_t threads = place.isExport ? (sql_.workers() + 1) / 2 : sql_.workers();
        const std::scoped_lock lock(addingLane_);
        return sqlLanes_.try_emplace(place.isExport, threads, mostQueued_).first->second;
    }
    if (!place.sources.empty()) {
        constexpr size_t threadsPerSource = 4;
        const std::scoped_lock lock(addingLane_);
        return remote_.try_emplace({place.sources, place.isExport}, threadsPerSource, mostQueued_)
            .first->second;
    }
    if (place.isExport) {
        return exports_;
    }
    return place.effort == Effort::Slow ? engine_ : quick_;
}

void Executor::submit(const JobPtr& job) {
    job->place.effort = std::max(job->place.effort, Effort::Quick);
    if (!laneAt(job->place).submit([this, job] { run(job); })) {
        complete(*job, std::unexpected(
                           Error(Fault::Overloaded,
                                 "more requests are waiting than limits.queue allows: try again shortly")));
    }
}

void Executor::run(const JobPtr& job) {
    const uint64_t seen = publications_;
    const std::shared_ptr<const Publication> publication = publisher_.latest();
    if (!publication) {
        return park(job, seen);
    }
    job->notes = {.name = job->call.name};
    Attempt attempt({.publication = *publication,
                     .call = job->call,
                     .context = {.database = database_, .now = job->now, .stop = job->call.stop},
                     .place = job->place,
                     .mayUsePrevious = job->mayUsePrevious,
                     .started = job->started,
                     .cache = cache_,
                     .policies = policies_,
                     .notes = job->notes});
    std::expected<Answer, Error> outcome;
    try {
        throwIfStopped(job->call.stop);
        outcome = answer(attempt, *job);
    } catch (const Place& needed) {
        job->place = needed;
        return submit(job);
    } catch (const Outdated&) {
        job->mayUsePrevious = false;
        return submit(job);
    } catch (const NotYetRead&) {
        return park(job, seen);
    } catch (const DataChanged&) {
        return awaitNewData(job, attempt);
    } catch (...) {
        outcome = std::unexpected(currentError());
    }
    complete(*job, std::move(outcome));
}

Answer Executor::answer(Attempt& attempt, const Job& job) {
    if (job.call.principal->embedding) {
        requireWithinEmbedding(attempt);
    }
    if (attempt.publication().isForAdminsOnly && job.call.principal->role != identity::Role::Admin) {
        throw Error(Fault::Unavailable,
                    "this server has not yet been able to read the catalog, which says who may see what");
    }
    if (job.call.explain) {
        attempt.requireAdmin("ask for an explanation");
    }
    switch (job.call.question) {
        case Question::Report:
            return answerReport(attempt, job.delivery);
        case Question::Query:
            return answerQuery(attempt, job.delivery);
        case Question::Dashboard:
            return answerDashboard(attempt);
        case Question::Values:
            return answerValues(attempt);
        case Question::ReportValues:
            return answerReportValues(attempt);
        case Question::Sql:
            return sql_.answer(attempt, job.delivery);
        case Question::Detail:
            return answerDetail(attempt, job.delivery);
        case Question::Reports:
            return listReports(attempt.publication(), *job.call.principal);
        case Question::Models:
            return listModels(attempt.publication(), *job.call.principal);
        case Question::Dashboards:
            return listDashboards(attempt.publication(), *job.call.principal);
        case Question::Datasets:
            return sql_.listDatasets(attempt);
        case Question::AboutReport:
            return describeReport(attempt);
        case Question::AboutDashboard:
            return describeDashboard(attempt);
        case Question::AboutDataset:
            return sql_.describeDataset(attempt);
        case Question::Log:
            attempt.requireAdmin("read the query log");
            return {.json = log_->listing(job.call.body)};
    }
    std::unreachable();
}

void Executor::awaitNewData(const JobPtr& job, const Attempt& attempt) {
    constexpr auto patience = std::chrono::milliseconds(1500);
    job->foundChangedAt = job->foundChangedAt.value_or(Clock::now());
    if (Clock::now() - *job->foundChangedAt > patience) {
        return complete(*job,
                        std::unexpected(Error(Fault::Unavailable,
                                              "the files of {} are being replaced, and the change is not "
                                              "yet whole: try again shortly",
                                              subjectText(job->call, job->notes))));
    }
    const uint64_t seen = publications_;
    for (const Subject* subject : attempt.subjects()) {
        publisher_.recheck(*subject->served.report);
    }
    park(job, seen);
}

void Executor::park(const JobPtr& job, uint64_t seen) {
    job->place = {};
    job->mayUsePrevious = true;
    {
        const std::scoped_lock lock(parking_);
        if (publications_ == seen) {
            parked_.push_back(job);
            return;
        }
    }
    submit(job);
}

void Executor::wakeParked() {
    std::vector<JobPtr> woken;
    {
        const std::scoped_lock lock(parking_);
        ++publications_;
        woken.swap(parked_);
    }
    for (const JobPtr& job : woken) {
        submit(job);
    }
}

void Executor::complete(Job& job, std::expected<Answer, Error> outcome) {
    // The cause may quote a value from a row that this user is not allowed to see.
    if (!outcome && outcome.error().fault() == Fault::InvalidData && job.notes.restricted) {
        logEvent(LogLevel::Error, "report_failed",
                 {{"report", job.notes.name}, {"cause", outcome.error().what()}});
        outcome = std::unexpected(Error(Fault::InvalidData,
                                        "there is a fault in the data of {}; an admin can see its cause",
                                        subjectText(job.call, job.notes)));
    }
    if (job.isAudited) {
        const bool isExport = job.delivery.makeWriter && job.delivery.extent == semantic::Extent::AllRows;
        const std::string& name = job.notes.name.empty() ? job.call.name : job.notes.name;
        audit_->record(auditEventOf(readingOf(job.call, name, isExport, outcome), *job.call.principal,
                                    std::move(job.call.address)));
    }
    if (log_ != nullptr && job.call.question <= Question::Detail) {
        log_->add({.time = std::chrono::system_clock::time_point(std::chrono::microseconds(job.now)),
                   .user = job.call.principal->name,
                   .question = std::string(questionName(job.call.question)),
                   .name = std::move(job.notes.name),
                   .request = std::move(job.call.body),
                   .servedBy = std::string(outcome ? outcome->servedBy : ""),
                   .fault = outcome ? std::nullopt : std::optional(outcome.error().fault()),
                   .rows = outcome ? outcome->rows : 0,
                   .elapsed = std::chrono::ceil<std::chrono::microseconds>(Clock::now() - job.started),
                   .demands = std::move(job.notes.demands)});
    }
    --running_;
    std::exchange(job.done, nullptr)(std::move(outcome));
}

std::vector<Measurement> Executor::measurements() const {
    std::vector<Measurement> all = publisher_.measurements();
    all.push_back({.name = "requests_running",
                   .help = "Questions being answered or waiting.",
                   .value = static_cast<double>(running_)});
    all.push_back({.name = "cache_bytes",
                   .help = "Memory held by the result cache.",
                   .value = static_cast<double>(cache_.bytes())});
    for (const auto& [name, lane] :
         {std::pair{"quick", &quick_}, {"engine", &engine_}, {"export", &exports_}}) {
        all.push_back({.name = "requests_queued",
                       .help = "Questions waiting for a thread.",
                       .labels = {{"lane", name}},
                       .value = static_cast<double>(lane->queued())});
    }
    return all;
}

}  // namespace reckoner::query
