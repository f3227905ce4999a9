#include "query/explanation.h"

#include "dialect/plain_words.h"

namespace reckoner::query {
namespace {

double millisecondsIn(std::chrono::nanoseconds span) {
    return std::chrono::duration<double, std::milli>(std::chrono::round<std::chrono::microseconds>(span))
        .count();
}

Json joinsOf(const plan::Rows& rows) {
    Json joins = Json::array();
    for (const plan::Join& joined : rows.joins) {
        const plan::Scan& scan = joined.scan;
        joins.push_back(std::format("{} join {}{}", joined.keepsUnmatched ? "left" : "inner", scan.dataset,
                                    scan.alias == scan.dataset ? "" : " as " + scan.alias));
    }
    return joins;
}

}  // namespace

Json stepDocument(const ExplainedStep& step) {
    Json read = Json::array();
    for (const auto& source : step.notes.read) {
        read.push_back({{"name", source.name}, {"rows", source.rows}});
    }
    Json passedOver = Json::array();
    for (const auto& miss : step.notes.passedOver) {
        passedOver.push_back({{"name", miss.name}, {"reason", miss.reason}});
    }
    return {{"subject", step.subject},
            {"purpose", step.purpose},
            {"plan", step.plan},
            {"sql", step.statement.sql},
            {"parameters", step.statement.parameters},
            {"servedBy", serverName(step.server)},
            {"rows", step.rows},
            {"elapsedMs", millisecondsIn(step.elapsed)},
            {"read", read},
            {"passedOver", passedOver}};
}

Json planDocument(const plan::Grouping& grouping, const plan::Rows& joined) {
    Json document = planDocument(plan::Query{.rows = grouping.rows, .filter = grouping.filter}, joined,
                                 grouping.calendar.zone);
    for (const plan::GroupKey& key : grouping.keys) {
        document["groupBy"].push_back(dialect::keyText(key, grouping.rows->outputs));
    }
    for (const plan::AggregatePtr& aggregate : grouping.aggregates) {
        document["aggregates"].push_back(dialect::aggregateText(*aggregate));
    }
    return document;
}

Json planDocument(const plan::Query& query, const plan::Rows& joined, const TimeZone& zone) {
    return {{"groupBy", Json::array()},
            {"aggregates", Json::array()},
            {"filter", dialect::filterText(query.filter, query.rows->outputs, zone)},
            {"joins", joinsOf(joined)}};
}

accelerate::RouteNotes::Miss whyNoSnapshot(const Attempt& attempt, const ServedReport& served) {
    const auto reason = [&] {
        if (!attempt.mayAccelerate()) {
            return "the request has \"accelerate\": false";
        }
        if (const char* cause = served.whyNeverStored()) {
            return cause;
        }
        return served.snapshot
                   ? "the request reaches back beyond its window"
                   : "it is not built for the present data; `reckoner accelerate` builds it, or says why not";
    };
    return {.name = "snapshot", .reason = reason()};
}

Answer explanationOf(Attempt& attempt, Server slowest) {
    Json fired = Json::array();
    for (size_t i = 0; i < plan::rewriteNames().size(); ++i) {
        if (attempt.rewriting().fired[i]) {
            fired.push_back(plan::rewriteNames()[i]);
        }
    }
    return {.servedBy = serverName(slowest),
            .json = jsonText({{"servedBy", serverName(slowest)},
                              {"elapsedMs", millisecondsIn(attempt.elapsed())},
                              {"rewrites", fired},
                              {"steps", attempt.steps.is_null() ? Json::array() : attempt.steps}})};
}

}  // namespace reckoner::query
