#include "query/sql/sql_job.h"

#include "base/log.h"
#include "base/text.h"
#include "duck/types.h"
#include "query/sql/export_allowance.h"
#include "semantic/grants.h"
#include "worker/batch_message.h"
#include "worker/confinement.h"

namespace reckoner::query {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SqlWorld, definitions, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SqlJob, sql, world, folder, timeZone, memoryBytes, spillBytes, offset,
                                   limit, mostExported, datasets, collectsRows)

namespace {

/// Sends the rows that are asked for, and gives how many there are in all. Every page runs the same plan,
/// with no LIMIT, since a limit could change which of the rows that tie come first.
uint64_t sendRows(SqlSession& session, const SqlJob& job, const worker::MessageSink& send) {
    using std::chrono::steady_clock;
    struct QuickerToCount {};
    const auto started = steady_clock::now();
    const uint64_t end = job.offset + std::min(job.limit, UINT64_MAX - job.offset);
    std::optional<steady_clock::time_point> patience;
    uint64_t seen = 0;
    try {
        session.stream([&](const Batch& batch) {
            const uint64_t first = std::max(seen, job.offset);
            const uint64_t last = std::min(seen + batch.rows, end);
            if (first < last) {
                send(worker::batchMessage(batch, first - seen, last - first));
            }
            seen += batch.rows;
            // Counting anew may cost as much as it did to get here, so the rest is read for half as long.
            if (const auto now = steady_clock::now(); seen >= end && !patience) {
                patience = now + ((now - started) / 2);
            } else if (patience && now > *patience) {
                throw QuickerToCount();
            }
        });
        return seen;
    } catch (const QuickerToCount&) {
        return session.count();
    }
}

/// Runs the statement twice, so that too much is refused before anything is sent.
uint64_t sendLimitedExport(SqlSession& session, const SqlJob& job, const worker::MessageSink& send) {
    struct TooManyRows {};
    uint64_t rows = 0;
    uint64_t bytes = 0;
    const auto tally = [&](const Batch& batch) {
        rows += batch.rows;
        bytes += ExportAllowance::bytesIn(batch);
    };
    try {
        session.stream([&](const Batch& batch) {
            tally(batch);
            if (rows > job.mostExported) {
                throw TooManyRows();
            }
        });
    } catch (const TooManyRows&) {
        semantic::requireWithinExportLimit(job.mostExported, std::max(rows, session.count()));
    }
    ExportAllowance allowance(session, job);
    allowance.require(bytes);

    // With random(), the first run binds nothing.
    rows = bytes = 0;
    session.stream([&](const Batch& batch) {
        tally(batch);
        semantic::requireWithinExportLimit(job.mostExported, rows);
        if (!allowance.covers(bytes)) {
            allowance.refuse();
        }
        send(worker::batchMessage(batch, 0, batch.rows));
    });
    return rows;
}

void warnOfMissingWalls(const Json& walls) {
    static std::once_flag once;
    if (walls.at("landlock") != true || walls.at("seccomp") != true) {
        std::call_once(once,
                       [&] { logEvent(LogLevel::Warning, "sql_worker_not_confined", {{"walls", walls}}); });
    }
}

Error forTheCaller(const Error& error, const SqlJob& job) {
    const std::string_view cause = error.what();
    const auto isNamed = [&](const std::string& path) {
        return path.starts_with('/') && cause.contains(path);
    };
    if (error.fault() == Fault::OutOfResources) {
        return {Fault::OutOfResources,
                "the SQL needs more than the {} of limits.sqlMemory or the {} of limits.sqlDisk",
                byteSizeText(job.memoryBytes), byteSizeText(job.spillBytes)};
    }
    if (std::ranges::any_of(job.world.files, isNamed) || isNamed(job.folder)) {
        logEvent(LogLevel::Error, "sql_failed", {{"cause", cause}});
        return {Fault::InvalidData, "a file of the data cannot be read; the server's log has the cause"};
    }
    const bool isCallers = error.fault() == Fault::InvalidProject || error.fault() == Fault::InvalidData;
    return {isCallers ? Fault::InvalidRequest : error.fault(), "{}",
            cause.substr(0, cause.find("Stack Trace"))};
}

}  // namespace

void runInWorker(const SqlJob& job, const SqlListener& listener, const std::stop_token& stop) {
    Batch batch;
    const auto onMessage = [&](const Json& message) {
        if (message.is_binary()) {
            worker::readBatchMessage(message, batch);
            listener.onRows(batch);
        } else if (message.contains("total")) {
            listener.onTotal(message.at("total").get<uint64_t>());
        } else if (batch.columns.empty()) {
            warnOfMissingWalls(message.at("walls"));
            std::vector<duck::ResultColumn> columns;
            for (const Json& column : message.at("columns")) {
                columns.push_back(
                    {.name = column.at(0), .type = duck::typeOf(column.at(1).get<std::string>())});
                batch.columns.push_back({.type = columns.back().type});
            }
            listener.onColumns(writerColumnsOf(columns));
        }
    };
    try {
        worker::run(sqlJobKind, job, {.memoryBytes = job.memoryBytes, .hasEnvironment = false}, onMessage,
                    stop);
    } catch (const Error& error) {
        throw forTheCaller(error, job);
    }
}

// On one thread, the same statement on the same data gives its rows in the same order, whatever it leaves
// open.
void runSqlJob(const Json& document, const worker::MessageSink& send) {
    const auto job = document.get<SqlJob>();
    const duck::Options options{.memoryBytes = job.memoryBytes / 3 * 2,
                                .threads = 1,
                                .spillFolder = "spill",
                                .spillBytes = job.spillBytes,
                                .timeZone = TimeZone::named(job.timeZone).value()};
    const worker::Walls walls = worker::confine(job.folder, job.world.files);
    SqlSession session(job.world, job.sql, options, {});
    Json columns = Json::array();
    for (const duck::ResultColumn& column : session.columns()) {
        columns.push_back(Json::array({column.name, column.engineType}));
    }
    send({{"columns", columns}, {"walls", {{"landlock", walls.files}, {"seccomp", walls.calls}}}});
    const bool isLimited = job.mostExported != catalog::noRowLimit;
    send({{"total", isLimited ? sendLimitedExport(session, job, send) : sendRows(session, job, send)}});
}

}  // namespace reckoner::query
