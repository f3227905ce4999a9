#include "query/sql/sql_service.h"

#include "base/hash.h"
#include "base/text.h"
#include "format/json_rows.h"
#include "query/engine.h"
#include "query/sql/extracts.h"
#include "query/sql/sql_datasets.h"
#include "query/sql/sql_job.h"
#include "semantic/grants.h"
#include "semantic/request_json.h"

namespace reckoner::query {
namespace {

using SqlDatasets = std::span<const SqlDataset>;

bool areIntact(SqlDatasets datasets) {
    return std::ranges::all_of(datasets, [](const SqlDataset& named) { return named.table->isIntact(); });
}

std::string sqlDataVersion(SqlDatasets datasets) {
    constexpr size_t digits = 20;
    Fingerprint all;
    for (const SqlDataset& named : datasets) {
        all.add(named.table->fingerprint());
    }
    return all.hex().substr(0, digits);
}

void appendSqlMeta(std::string& out, const Attempt& attempt, SqlDatasets datasets) {
    auto asOf = std::chrono::system_clock::now();
    for (const SqlDataset& named : datasets) {
        asOf = std::min(asOf, named.table->asOf());
    }
    out += std::format(R"(,"meta":{{"servedBy":"engine","dataVersion":"{}","dataAsOf":"{}","elapsedMs":)",
                       sqlDataVersion(datasets), utcText(asOf));
    appendDecimal(out, attempt.elapsed() / std::chrono::microseconds(1), 3);
    out += "}}";
}

Answer sqlPage(const SqlJob& job, const Attempt& attempt, SqlDatasets datasets) {
    constexpr size_t mostPageBytes = 64'000'000;
    Answer answer{.servedBy = serverName(Server::Engine)};
    std::vector<std::string> headers;
    std::string rows = "[";
    const auto onColumns = [&](const std::vector<format::Column>& columns) {
        for (const format::Column& column : columns) {
            headers.push_back(semantic::headerJson(
                {.id = column.id, .fieldName = column.id, .displayName = column.label}, column.type.kind));
        }
    };
    const auto onRows = [&](const Batch& batch) {
        format::appendJsonRows(rows, batch, attempt.zone());
        answer.rows += batch.rows;
        if (rows.size() > mostPageBytes) {
            throw Error(Fault::TooLarge,
                        "the page would be over {}: lower maxItemCount, or export the result",
                        byteSizeText(mostPageBytes));
        }
    };
    runInWorker(
        job,
        {.onColumns = onColumns, .onRows = onRows, .onTotal = [&](uint64_t all) { answer.totalRows = all; }},
        attempt.call().stop);
    if (!areIntact(datasets)) {
        throw DataChanged();
    }
    answer.json = std::format(R"({{"totalPages":{},"totalRows":{},"headers":[{}],"rows":{}])",
                              (answer.totalRows + job.limit - 1) / job.limit, answer.totalRows,
                              join(headers, ","), rows);
    appendSqlMeta(answer.json, attempt, datasets);
    return answer;
}

uint64_t sqlExportLimit(const Attempt& attempt, SqlDatasets datasets) {
    uint64_t limit = catalog::noRowLimit;
    for (const SqlDataset& named : datasets) {
        limit = std::min(limit, semantic::exportLimit(named.dataset->access, *attempt.call().principal,
                                                      attempt.publication().exportByDefault));
    }
    semantic::requireWithinExportLimit(limit, 0);
    return limit;
}

/// `writer` is made only with the first rows, so that an earlier failure writes nothing.
Answer sqlExport(const SqlJob& job, const Attempt& attempt, SqlDatasets datasets,
                 const WriterFactory& makeWriter, std::unique_ptr<format::Writer>& writer) {
    Answer answer{.servedBy = serverName(Server::Engine)};
    std::vector<format::Column> columns;
    const auto started = [&]() -> format::Writer& {
        return *(writer ? writer : writer = makeWriter(columns));
    };
    const auto onRows = [&](const Batch& batch) {
        answer.totalRows = answer.rows += batch.rows;
        started().write(batch);
    };
    runInWorker(job,
                {.onColumns = [&](const auto& described) { columns = described; },
                 .onRows = onRows,
                 .onTotal = [](uint64_t /*all*/) {}},
                attempt.call().stop);
    if (!areIntact(datasets)) {
        throw DataChanged();
    }
    started().finish();
    return answer;
}

SqlJob sqlJobFor(const Json& request, const Delivery& delivery) {
    semantic::requireKeys(request, "the request", {"sql", "pageNumber", "maxItemCount", "dataVersion"});
    const Json* sql = semantic::member(request, "sql");
    if (sql == nullptr || !sql->is_string()) {
        throw Error(Fault::InvalidRequest, "the request needs `sql`, as text");
    }
    SqlJob job{.sql = sql->get<std::string>()};
    if (delivery.extent == semantic::Extent::OnePage) {
        const semantic::PageRange page = semantic::readPageRange(request);
        job.offset = page.offset;
        job.limit = page.size;
    }
    return job;
}

void requireSqlVersion(const Json& request, SqlDatasets datasets) {
    const auto asked = semantic::readOptions(request).dataVersion;
    if (asked && asked != sqlDataVersion(datasets)) {
        throw Error(Fault::DataVersionGone,
                    "the data has changed since version {}: start again from the first page", quote(*asked));
    }
}

}  // namespace

SqlService::SqlService(Publisher& publisher, SqlOptions options, const TimeZone& zone)
    : publisher_(publisher),
      options_(std::move(options)),
      database_({.memoryBytes = options_.limits.memory * 2, .threads = 1, .timeZone = zone}) {}

void SqlService::furnish(SqlJob& job, Attempt& attempt, SqlDatasets datasets, const SqlNames& names) {
    const PublishedDatasets& published = *attempt.publication().datasets;
    const semantic::GuardContext user{.principal = *attempt.call().principal,
                                      .database = database_,
                                      .now = attempt.context().now,
                                      .stop = attempt.call().stop};
    std::optional<Extractor> extractor;
    if (std::ranges::any_of(
            datasets, [&](const auto& named) { return isRestricted(user.principal, *named.dataset); })) {
        extractor.emplace(user, resourcesOf(published.resources, catalog::ResourceKind::Function), job.folder,
                          options_.limits.disk);
    }
    for (const SqlDataset& named : datasets) {
        job.datasets.push_back(named.dataset->name);
        try {
            job.leases.push_back(named.table->fetch(accelerate::allPieces(*named.table), user.stop));
            extractor ? extractor->add(named, names, job.world) : job.world.addWhole(named);
        } catch (const Error& error) {
            areIntact(datasets) ? throw datasetFailure(error, named.dataset->name, user.principal)
                                : throw DataChanged();
        }
    }
    for (const semantic::Function& function : published.compiled->functions) {
        if (names.functions.contains(function.name)) {
            job.world.addFunction(function, user.now);
        }
    }
}

Answer SqlService::answer(Attempt& attempt, const Delivery& delivery) {
    const identity::Principal& principal = *attempt.call().principal;
    if (principal.role == identity::Role::Viewer || principal.embedding || options_.scratchFolder.empty()) {
        throw Error(Fault::Forbidden, "only an editor or an admin may run SQL, on a server");
    }
    attempt.requireSqlThread(delivery.makeWriter != nullptr);
    const Json request = semantic::parseRequestJson(attempt.call().body);
    SqlJob job = sqlJobFor(request, delivery);
    duck::Connection parser = database_.connect(attempt.call().stop);
    const SqlNames names = namesInSql(parser, job.sql);
    const std::vector<SqlDataset> datasets = openSqlDatasets(names.tables, attempt, publisher_);
    if (!areIntact(datasets)) {
        throw DataChanged();
    }
    requireSqlVersion(request, datasets);
    job.mostExported = delivery.makeWriter ? sqlExportLimit(attempt, datasets) : catalog::noRowLimit;
    job.collectsRows = names.collectsRows;

    const ScratchFolder scratch(options_.scratchFolder);
    job.folder = scratch.path();
    job.timeZone = attempt.zone().name();
    job.memoryBytes = options_.limits.memory;
    job.spillBytes = options_.limits.disk;
    furnish(job, attempt, datasets, names);

    std::unique_ptr<format::Writer> writer;
    try {
        return delivery.makeWriter ? sqlExport(job, attempt, datasets, delivery.makeWriter, writer)
                                   : sqlPage(job, attempt, datasets);
    } catch (...) {
        if (areIntact(datasets)) {
            throw;
        }
        writer ? throw Error(Fault::Unavailable, "the data changed during the export: ask again")
               : throw DataChanged();
    }
}

}  // namespace reckoner::query
