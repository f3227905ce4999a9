#include "query/passes.h"

#include <algorithm>
#include <numeric>

#include "semantic/time_frame.h"

namespace reckoner::query {

namespace {

/// In values of a result, which take about as much as a range or a short text.
uint64_t weightOf(const plan::Filter& filter) {
    constexpr uint64_t perNode = 16;
    uint64_t weight = perNode;
    if (const auto* test = filter.test ? std::get_if<ColumnTest>(&*filter.test) : nullptr) {
        if (const auto* numbers = std::get_if<NumberSet>(&test->condition.values)) {
            weight += 2 * numbers->ranges.size();
        } else if (const auto* texts = std::get_if<TextSet>(&test->condition.values)) {
            weight += 4 * texts->values.size();
        }
    }
    for (const plan::Filter& part : filter.parts) {
        weight += weightOf(part);
    }
    return weight;
}

/// Adds the guard, in the form that is less work. True if the coarser one would do.
bool applyGuard(plan::Grouping& grouping, const Subject& subject) {
    std::optional<plan::Grouping> coarser;
    if (subject.coarser && subject.coarser->isBetterBeside(grouping.filter) &&
        !std::ranges::contains(grouping.keys, subject.coarser->fineColumn, &plan::GroupKey::column)) {
        coarser = grouping;
        coarser->filter.parts.append_range(subject.coarser->filter.parts);
    }
    grouping.filter.parts.append_range(subject.guard.filter.parts);
    if (!coarser) {
        return false;
    }
    const auto workOf = [&](const plan::Grouping& form) {
        return accelerate::routeNatively(form, acceleratorsOf(subject.served), nullptr)
            .transform([](const accelerate::NativeRoute& route) { return route.work; });
    };
    if (const auto work = workOf(*coarser); work && work <= workOf(grouping)) {
        grouping = std::move(*coarser);
    }
    return true;
}

}  // namespace

accelerate::Accelerators acceleratorsOf(const ServedReport& served) {
    return {.snapshot = served.snapshot.get(),
            .rollups = served.rollups.get(),
            .time = served.model ? served.model->time : std::nullopt};
}

Passes::Passes(Attempt& attempt) : attempt_(attempt) {
    constexpr uint64_t bytesPerValue = 20;
    valuesLeft_ = attempt.context().database.options().memoryBytes / 2 / bytesPerValue;
}

void Passes::charge(uint64_t values) {
    if (values > valuesLeft_) {
        throw Error(Fault::TooLarge,
                    "the request needs more than a quarter of limits.memory: ask for fewer groups, measures "
                    "or totals");
    }
    valuesLeft_ -= values;
}

Passes::Ticket Passes::add(Subquery subquery, Server& slowest) {
    const semantic::Model& model = subquery.model;
    const Subject& subject = attempt_.subjectOf(*model.report->rows);
    constexpr size_t mostSubqueries = 5000;
    constexpr size_t mostInstantSubqueries = 32;
    constexpr uint64_t copiesOfAFilter = 3;
    if (entries_.size() == mostSubqueries) {
        throw Error(Fault::TooLarge,
                    "the request has more than {} measures, counted in each set of totals and each tile",
                    groupedDigits(mostSubqueries));
    }
    attempt_.require(entries_.size() < mostInstantSubqueries ? Effort::Instant : Effort::Quick);
    entries_.push_back({.purpose = subquery.purpose, .slowest = &slowest, .keys = subquery.keys.size()});
    pending_.push_back({.rows = subject.guard.rows,
                        .calendar = model.calendar,
                        .filter = std::move(subquery.filter),
                        .joinFilters = subject.guard.joinFilters,
                        .keys = std::move(subquery.keys),
                        .aggregates = std::move(subquery.aggregates)});
    entries_.back().mayBeCoarser = applyGuard(pending_.back(), subject);
    charge(copiesOfAFilter * weightOf(pending_.back().filter));
    return entries_.size() - 1;
}

Columns Passes::keys(Ticket ticket) const {
    const Entry& entry = entries_[ticket];
    Columns columns(entry.keys);
    std::iota(columns.begin(), columns.end(), entry.table->columns.data());
    return columns;
}

const Vector& Passes::aggregate(Ticket ticket, size_t index) const {
    const Entry& entry = entries_[ticket];
    return entry.table->columns[entry.keys + entry.aggregates[index]];
}

std::optional<Int128> Passes::latest(const semantic::Model& model, size_t column, Server& slowest) {
    const auto [known, isNew] = latest_.try_emplace({&model, column});
    auto& [ticket, server] = known->second;
    const Timeline timeline = semantic::timelineOf(model, column);
    const auto ask = [&](plan::Filter filter) {
        ticket = add({.model = model,
                      .filter = std::move(filter),
                      .aggregates = {model.latest.at(column)},
                      .purpose = "the latest data"},
                     server);
        run();
    };
    const auto found = [&] {
        return rows(ticket) == 0 || aggregate(ticket, 0).nulls[0] != 0
                   ? std::nullopt
                   : std::optional(aggregate(ticket, 0).numbers[0]);
    };
    if (isNew) {
        ask({});
    }
    if (const auto value = found(); value && !timeline.isFinite(*value)) {
        const Int128 infinity = *value < 0 ? -*value : *value;
        ask(plan::Filter::allOf(
            {semantic::withinRanges(column, {{.low = 1 - infinity, .high = infinity - 1}})}));
    }
    slowest = std::max(slowest, server);
    return found();
}

}  // namespace reckoner::query
