#pragma once

#include "query/direct_sql.h"
#include "worker/process.h"

namespace reckoner::query {

constexpr std::string_view sqlJobKind = "sql";

/// One statement of one user, for a worker of its own.
struct SqlJob {
    std::string sql;
    SqlWorld world;
    /// Where it works and spills.
    std::string folder;
    std::string timeZone;
    uint64_t memoryBytes = 0;
    uint64_t spillBytes = 0;
    uint64_t offset = 0;
    uint64_t limit = UINT64_MAX;
    /// An export's `maxRows`. With one, the result is judged whole before any row is sent.
    uint64_t mostExported = catalog::noRowLimit;
    /// The views of `world`.
    std::vector<std::string> datasets;
    /// As SqlNames has it.
    bool collectsRows = false;
    /// Keep fetched files in place. They stay with the server.
    std::vector<std::shared_ptr<const void>> leases;
};

/// What a job gives, in this order.
struct SqlListener {
    std::function<void(const std::vector<format::Column>&)> onColumns;
    BatchSink onRows;
    std::function<void(uint64_t)> onTotal;
};

/// Starts a worker and waits for it. What is wrong with the statement is Fault::InvalidRequest.
void runInWorker(const SqlJob& job, const SqlListener& listener, const std::stop_token& stop);

/// The worker's side.
void runSqlJob(const Json& document, const worker::MessageSink& send);

}  // namespace reckoner::query
