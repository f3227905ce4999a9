#include "format/json_rows.h"
#include "query/cell_rows.h"
#include "query/engine.h"
#include "query/explanation.h"
#include "query/questions.h"
#include "semantic/request_json.h"
#include "semantic/time_frame.h"

namespace reckoner::query {
namespace {

/// A query on a report's or model's rows, guarded and routed.
class RowsRun {
public:
    /// The query's filter is an AND.
    RowsRun(Attempt& attempt, const Subject& subject, plan::Query query)
        : attempt_(attempt),
          subject_(subject),
          served_(subject.served),
          query_(std::move(query)),
          counted_(served_.report->guardColumns()) {
        if (subject.coarser && subject.coarser->isBetterBeside(query_.filter)) {
            query_.filter.parts.append_range(subject.coarser->filter.parts);
            counted_.push_back(subject.coarser->column);
        } else {
            query_.filter.parts.append_range(subject.guard.filter.parts);
        }
        query_.joinFilters = subject.guard.joinFilters;
        plan::simplify(query_, attempt.rewriting());
        bySnapshot_ = attempt.mayAccelerate() && served_.snapshot && served_.snapshot->covers(query_);
        bySnapshot_ ? attempt.require(plan::hasProbe(query_.filter) ? Effort::Slow : Effort::Quick)
                    : attempt.requireEngine(subject);
    }

    [[nodiscard]] Server server() const { return bySnapshot_ ? Server::Snapshot : Server::Engine; }

    /// Gives how many rows match, on all pages.
    [[nodiscard]] uint64_t run(const BatchSink& sink) const { return run(query_, sink); }

    [[nodiscard]] uint64_t count() const {
        plan::Query none = query_;
        none.limit = 0;
        return run(none, [](const Batch& /*batch*/) {});
    }

    [[nodiscard]] CachedPage page() const {
        constexpr size_t mostPageBytes = 256'000'000;
        const semantic::Report& report = *served_.report;
        CachedPage page;
        std::string rows = "[";
        rows.reserve(std::min<size_t>(*query_.limit, 1000) * report.columns.size() * 16);
        const uint64_t total = run([&](const Batch& batch) {
            format::appendJsonRows(rows, batch, attempt_.zone());
            page.rows += batch.rows;
            if (rows.size() > mostPageBytes) {
                throw Error(Fault::TooLarge,
                            "the page would be over {}: lower maxItemCount, or export the report",
                            byteSizeText(mostPageBytes));
            }
        });
        constexpr size_t roomForTotalsAndMeta = 320;
        page.json.reserve(report.headersJson.size() + rows.size() + report.criteriaFieldsJson.size() +
                          roomForTotalsAndMeta);
        page.json += std::format(R"({{"totalPages":{},"totalRows":{},"headers":)",
                                 (total + *query_.limit - 1) / *query_.limit, total);
        page.json.append(report.headersJson).append(R"(,"rows":)").append(rows);
        page.json.append(R"(],"criteriaFields":)").append(report.criteriaFieldsJson);
        return page;
    }

    [[nodiscard]] Answer stream(const WriterFactory& makeWriter) const {
        const semantic::Report& report = *served_.report;
        std::unique_ptr<format::Writer> writer;
        const auto started = [&]() -> format::Writer& {
            if (!writer) {
                std::vector<format::Column> columns;
                columns.reserve(report.columns.size());
                for (const semantic::ReportField& field : report.columns) {
                    columns.push_back(
                        {.id = field.id, .label = field.displayName, .type = report.typeOf(field)});
                }
                writer = makeWriter(std::move(columns));
            }
            return *writer;
        };
        Answer answer{.servedBy = serverName(server())};
        try {
            answer.totalRows = run([&](const Batch& batch) {
                started().write(batch);
                answer.rows += batch.rows;
            });
            started().finish();
            return answer;
        } catch (const DataChanged&) {
            if (writer) {
                throw Error(Fault::Unavailable, "the data changed during the export: ask again");
            }
            throw;
        }
    }

    [[nodiscard]] Answer explain() const {
        const auto started = attempt_.elapsed();
        const uint64_t rows = page().rows;
        const auto elapsed = attempt_.elapsed() - started;
        accelerate::RouteNotes notes;
        bySnapshot_ ? notes.read.push_back({.name = "snapshot", .rows = served_.snapshot->rows()})
                    : notes.passedOver.push_back(whyNoSnapshot(attempt_, served_));
        const EngineQuery prepared = forEngine(query_);
        attempt_.steps.push_back(
            stepDocument({.subject = served_.report->name,
                          .purpose = "the page",
                          .plan = planDocument(query_, *prepared.query.rows, attempt_.zone()),
                          .statement = prepared.statement,
                          .server = server(),
                          .rows = rows,
                          .elapsed = elapsed,
                          .notes = notes}));
        return explanationOf(attempt_, server());
    }

private:
    [[nodiscard]] EngineQuery forEngine(plan::Query query) const {
        query.rows = attempt_.rowsForEngine(subject_);
        return prepareForEngine(*served_.inputs, std::move(query), attempt_.rewriting(),
                                attempt_.context().now);
    }

    [[nodiscard]] uint64_t run(const plan::Query& query, const BatchSink& sink) const {
        return bySnapshot_ ? served_.snapshot->run(query, sink, attempt_.context(), counted_)
                           : runOnEngine(*served_.inputs, forEngine(query), sink, attempt_.context());
    }

    Attempt& attempt_;
    const Subject& subject_;
    const ServedReport& served_;
    plan::Query query_;
    std::vector<size_t> counted_;
    bool bySnapshot_ = false;
};

std::optional<Int128> latestIn(Attempt& attempt, const Subject& subject, size_t column) {
    const bool isDate = subject.guard.rows->outputs[column].type.kind == Kind::Date;
    const Int128 infinity = isDate ? infiniteDate : infiniteTimestamp;
    plan::Query query{.rows = subject.guard.rows,
                      .columns = {column},
                      .filter = plan::Filter::allOf(
                          {semantic::withinRanges(column, {{.low = 1 - infinity, .high = infinity - 1}})}),
                      .order = {{.column = column, .descending = true}},
                      .limit = 1};
    std::optional<Int128> latest;
    std::ignore = RowsRun(attempt, subject, std::move(query)).run([&](const Batch& batch) {
        latest = batch.rows > 0 ? batch.columns[0].numbers[0] : latest;
    });
    return latest;
}

Answer answerRows(Attempt& attempt, const Subject& subject, const Json& request, const Delivery& delivery) {
    const uint64_t exportLimit = delivery.makeWriter ? attempt.exportLimit() : catalog::noRowLimit;
    attempt.requireVersion();
    const std::array read = {&subject};
    const auto completed = [&](CachedPage page, std::string_view servedBy) {
        attempt.appendMeta(page.json, read, servedBy);
        return Answer{.servedBy = servedBy, .rows = page.rows, .json = std::move(page.json)};
    };
    std::string key = delivery.makeWriter ? "" : attempt.cacheKey(read);
    if (const auto cached = attempt.findCached(key)) {
        return completed(*cached, "cache");
    }
    plan::Query query = readRowsRequest(attempt, subject, request, delivery.extent);
    if (const auto& model = subject.served.model) {
        query.filter = rowsBehindCell(attempt, *model, request, std::move(query.filter));
    }
    const RowsRun rows(attempt, subject, std::move(query));
    if (delivery.makeWriter) {
        attempt.requireExportThread();
        if (exportLimit != catalog::noRowLimit) {
            semantic::requireWithinExportLimit(exportLimit, rows.count());
        }
        return rows.stream(delivery.makeWriter);
    }
    if (attempt.call().explain) {
        return rows.explain();
    }
    CachedPage page = rows.page();
    attempt.remember(std::move(key), page);
    return completed(std::move(page), serverName(rows.server()));
}

}  // namespace

plan::Query readRowsRequest(Attempt& attempt, const Subject& subject, const Json& request,
                            semantic::Extent extent) {
    return semantic::readReportRequest(
        *subject.served.report, request, extent,
        {.calendar = attempt.publication().calendar,
         .now = [&] { return attempt.readClock(); },
         .latest = [&](size_t column) { return latestIn(attempt, subject, column); }});
}

Answer answerReport(Attempt& attempt, const Delivery& delivery) {
    entryNamed(attempt.publication().reports, "report", attempt.call().name, *attempt.call().principal);
    const Json request = semantic::parseRequestJson(attempt.call().body);
    semantic::requireKeys(
        request, "the request",
        {"pageNumber", "maxItemCount", "criteria", "orderBy", "dataVersion", "accelerate", "skipRewrites"});
    attempt.takeOptions(request);
    return answerRows(attempt, attempt.openReport(attempt.call().name), request, delivery);
}

Answer answerDetail(Attempt& attempt, const Delivery& delivery) {
    const Json request = semantic::parseRequestJson(attempt.call().body);
    semantic::requireKeys(request, "the request",
                          {"pageNumber", "maxItemCount", "criteria", "orderBy", "cell", "measure",
                           "dataVersion", "accelerate", "skipRewrites"});
    attempt.takeOptions(request);
    const Subject& subject = attempt.openModel(attempt.call().name);
    if (!subject.served.model->showsDetail) {
        throw Error(Fault::Forbidden, "model {} shows no detail rows", quote(attempt.call().name));
    }
    return answerRows(attempt, subject, request, delivery);
}

}  // namespace reckoner::query
