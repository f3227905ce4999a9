#include <algorithm>
#include <numeric>

#include "accelerate/native_grouping.h"
#include "query/engine_grouping.h"
#include "query/explanation.h"
#include "query/passes.h"

namespace reckoner::query {

/// One run of the pending groupings: rewrite, route, then answer.
class Passes::Round {
public:
    explicit Round(Passes& passes)
        : passes_(passes),
          attempt_(passes.attempt_),
          groupings_(std::exchange(passes.pending_, {})),
          entries_(std::span(passes.entries_).last(groupings_.size())),
          placings_(plan::simplify(groupings_, attempt_.rewriting())) {}

    void run() {
        routeAll();
        if (splitForRollups()) {
            routeAll();
        }
        requirePlace();
        for (const std::vector<size_t>& sharing : plan::shareScans(groupings_, attempt_.rewriting())) {
            std::vector<size_t> native;
            std::vector<size_t> others;
            std::ranges::partition_copy(sharing, std::back_inserter(native), std::back_inserter(others),
                                        [&](size_t index) { return steps_[index].route.has_value(); });
            answer(native, &Round::groupNatively);
            answer(others, &Round::groupOnEngine);
        }
        for (size_t i = 0; i < entries_.size(); ++i) {
            const Step& step = steps_[placings_[i].grouping];
            entries_[i].table = step.table;
            entries_[i].aggregates = std::move(placings_[i].aggregates);
            *entries_[i].slowest = std::max(*entries_[i].slowest, step.server());
        }
    }

private:
    struct Step {
        const Subject* subject = nullptr;
        std::optional<accelerate::NativeRoute> route;
        accelerate::RouteNotes notes;
        const Table* table = nullptr;

        [[nodiscard]] Server server() const {
            return !route ? Server::Engine : (route->byRollup ? Server::Rollup : Server::Snapshot);
        }
    };

    [[nodiscard]] Step routed(const plan::Grouping& grouping) const {
        Step step{.subject = &attempt_.subjectOf(*grouping.rows)};
        const ServedReport& served = step.subject->served;
        if (!attempt_.mayAccelerate() || !served.snapshot) {
            if (attempt_.call().explain) {
                step.notes.passedOver.push_back(whyNoSnapshot(attempt_, served));
            }
            return step;
        }
        step.route = accelerate::routeNatively(grouping, acceleratorsOf(served),
                                               attempt_.call().explain ? &step.notes : nullptr);
        return step;
    }

    void routeAll() {
        steps_.clear();
        steps_.reserve(groupings_.size());
        for (const plan::Grouping& grouping : groupings_) {
            steps_.push_back(routed(grouping));
        }
    }

    /// Undoes a merge where each subquery has a rollup but none has them all. Routes point into `groupings_`,
    /// so after a change they must be found again.
    bool splitForRollups() {
        const size_t merged = groupings_.size();
        for (size_t index = 0; index < merged; ++index) {
            if (steps_[index].server() != Server::Snapshot || !steps_[index].subject->served.rollups ||
                std::ranges::count(placings_, index, &plan::Placing::grouping) < 2) {
                continue;
            }
            std::vector<std::pair<plan::Placing*, plan::Grouping>> parts;
            for (plan::Placing& placing : placings_) {
                if (placing.grouping == index) {
                    parts.emplace_back(&placing, subqueryOf(placing));
                }
            }
            if (std::ranges::all_of(parts, [&](const auto& part) {
                    return routed(part.second).server() == Server::Rollup;
                })) {
                for (auto& [placing, grouping] : parts) {
                    placing->grouping = placing == parts.front().first ? index : groupings_.size();
                    std::iota(placing->aggregates.begin(), placing->aggregates.end(), 0);
                    groupings_.resize(std::max(groupings_.size(), placing->grouping + 1));
                    groupings_[placing->grouping] = std::move(grouping);
                }
            }
        }
        return groupings_.size() > merged;
    }

    [[nodiscard]] plan::Grouping subqueryOf(const plan::Placing& placing) const {
        plan::Grouping alone = groupings_[placing.grouping];
        alone.aggregates.clear();
        for (const size_t place : placing.aggregates) {
            alone.aggregates.push_back(groupings_[placing.grouping].aggregates[place]);
        }
        return alone;
    }

    void requirePlace() const {
        constexpr uint64_t mostInstantWork = 500'000;
        constexpr uint64_t mostQuickWork = 20'000'000;
        uint64_t work = 0;
        for (size_t index = 0; index < steps_.size(); ++index) {
            const Step& step = steps_[index];
            if (!step.route) {
                attempt_.requireEngine(*step.subject);
            } else if (plan::hasProbe(groupings_[index].filter)) {
                attempt_.require(Effort::Slow);
            } else {
                work += step.route->work;
            }
        }
        attempt_.require(work <= mostInstantWork ? Effort::Instant
                                                 : (work <= mostQuickWork ? Effort::Quick : Effort::Slow));
    }

    std::vector<Table> groupNatively(std::span<const size_t> indexes) {
        std::vector<accelerate::NativeRoute> routes;
        routes.reserve(indexes.size());
        for (const size_t index : indexes) {
            routes.push_back(*steps_[index].route);
        }
        return accelerate::groupNatively(routes, attempt_.context());
    }

    EngineGroupings prepared(std::span<const size_t> indexes) {
        const Subject& subject = *steps_[indexes.front()].subject;
        const std::shared_ptr<const plan::Rows> rows = attempt_.rowsForEngine(subject);
        std::vector<plan::Grouping> chosen;
        for (const size_t index : indexes) {
            chosen.emplace_back(groupings_[index]).rows = rows;
        }
        return prepareForEngine(*subject.served.inputs, std::move(chosen), attempt_.rewriting(),
                                attempt_.context().now);
    }

    std::vector<Table> groupOnEngine(std::span<const size_t> indexes) {
        return query::groupOnEngine(*steps_[indexes.front()].subject->served.inputs, prepared(indexes),
                                    attempt_.context());
    }

    void answer(std::span<const size_t> indexes,
                std::vector<Table> (Round::*group)(std::span<const size_t>)) {
        if (indexes.empty()) {
            return;
        }
        for (const size_t index : indexes) {
            plan::Grouping& grouping = groupings_[index];
            const size_t columns = grouping.keys.size() + grouping.aggregates.size() + 1;
            grouping.mostGroups =
                std::min(plan::mostGroups, 1 + (passes_.valuesLeft_ / indexes.size() / columns));
        }
        const auto started = attempt_.elapsed();
        std::vector<Table> tables = (this->*group)(indexes);
        const auto each = (attempt_.elapsed() - started) / std::ssize(indexes);
        for (size_t i = 0; i < indexes.size(); ++i) {
            Step& step = steps_[indexes[i]];
            passes_.charge(tables[i].rows * tables[i].columns.size());
            step.table = &passes_.tables_.emplace_back(std::move(tables[i]));
            if (step.route && step.subject->served.model) {
                noteDemand(indexes[i], each);
            }
        }
        if (attempt_.call().explain) {
            explain(indexes, each);
        }
    }

    [[nodiscard]] const Entry& firstEntryOf(size_t index) const {
        return entries_[std::ranges::find(placings_, index, &plan::Placing::grouping) - placings_.begin()];
    }

    void noteDemand(size_t index, std::chrono::nanoseconds elapsed) const {
        const Subject& subject = *steps_[index].subject;
        accelerate::Demand& demand = attempt_.notes().demands.emplace_back(demandOf(*steps_[index].route));
        demand.model = subject.served.report->name;
        demand.definition = subject.served.inputs->definition();
        demand.elapsed = std::chrono::ceil<std::chrono::microseconds>(elapsed);
        if (subject.coarser && firstEntryOf(index).mayBeCoarser) {
            std::erase(demand.shape.columns, subject.coarser->fineColumn);
            demand.shape.addColumn(subject.coarser->column);
        }
    }

    void explain(std::span<const size_t> indexes, std::chrono::nanoseconds each) {
        const EngineGroupings forEngine = prepared(indexes);
        for (size_t i = 0; i < indexes.size(); ++i) {
            const Step& step = steps_[indexes[i]];
            attempt_.steps.push_back(
                stepDocument({.subject = step.subject->served.report->name,
                              .purpose = firstEntryOf(indexes[i]).purpose,
                              .plan = planDocument(groupings_[indexes[i]], *forEngine.groupings[i].rows),
                              .statement = forEngine.statement,
                              .server = step.server(),
                              .rows = step.table->rows,
                              .elapsed = each,
                              .notes = step.notes}));
        }
    }

    Passes& passes_;
    Attempt& attempt_;
    std::vector<plan::Grouping> groupings_;
    std::span<Entry> entries_;
    /// One for each entry, and for each grouping.
    std::vector<plan::Placing> placings_;
    std::vector<Step> steps_;
};

void Passes::run() {
    if (pending_.empty()) {
        return;
    }
    Round(*this).run();
    // What is done with a result costs by its rows, which routes cannot foresee.
    constexpr size_t mostInstantRows = 2000;
    if (std::ranges::any_of(tables_, [](const Table& table) { return table.rows > mostInstantRows; })) {
        attempt_.require(Effort::Quick);
    }
}

}  // namespace reckoner::query
