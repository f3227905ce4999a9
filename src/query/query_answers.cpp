#include "plan/aggregate_functions.h"
#include "query/explanation.h"
#include "query/queries.h"
#include "query/questions.h"
#include "query/result_export.h"
#include "semantic/request_json.h"

namespace reckoner::query {
namespace {

uint64_t rowsIn(const QueryResult& result) {
    uint64_t rows = result.rows.rows + (result.other ? result.other->rows : 0);
    for (const Batch& totals : std::views::values(result.totals)) {
        rows += totals.rows;
    }
    return rows;
}

/// With such a measure, an editor could pack any number of rows into the few that may be exported.
void refuseCollectedRows(const semantic::QueryRequest& request) {
    const auto collects = [](const semantic::MeasureInput& input) {
        const plan::Output& call = input.aggregate->call;
        return plan::AggregateParts::of(*call.expression).function == "string_agg" ||
               call.engineType.ends_with(']') || call.engineType.starts_with("MAP");
    };
    for (const semantic::AskedMeasure& asked : std::span(request.measures).first(request.shownMeasures)) {
        if (asked.model->report->isByEditor && std::ranges::any_of(asked.measure->inputs, collects)) {
            throw Error(Fault::Forbidden,
                        "{} collects many rows into one value, so it cannot be exported under a row limit",
                        quote(asked.id));
        }
    }
}

}  // namespace

Answer answerQuery(Attempt& attempt, const Delivery& delivery) {
    const Json query = semantic::parseRequestJson(attempt.call().body);
    attempt.notes().name = semantic::modelsNamedIn(query).front();
    attempt.takeOptions(query);
    Queries queries(attempt);
    Queries::Asked& asked = queries.add(query, !delivery.makeWriter);
    const uint64_t exportLimit = delivery.makeWriter ? attempt.exportLimit() : catalog::noRowLimit;
    if (delivery.makeWriter) {
        attempt.requireExportThread();
    }
    queries.run();
    if (!delivery.makeWriter) {
        return attempt.call().explain ? explanationOf(attempt, queries.slowest()) : queries.answerOf(asked);
    }
    if (exportLimit != catalog::noRowLimit) {
        refuseCollectedRows(asked.run->request());
    }
    const QueryResult result = asked.run->result(plan::mostGroups);
    semantic::requireWithinExportLimit(exportLimit, rowsIn(result));
    writeResult(asked.run->request(), result, delivery.makeWriter);
    return {.servedBy = queries.servedBy(), .rows = result.rows.rows, .totalRows = result.groups};
}

}  // namespace reckoner::query
