#include "accelerate/snapshot.h"

#include "accelerate/stored_aggregate.h"
#include "base/cancellation.h"
#include "segment/ordering.h"

namespace reckoner::accelerate {
namespace {

using Dictionaries = std::vector<std::shared_ptr<const segment::Dictionary>>;

Dictionaries dictionariesOf(const Manifest& manifest, const OpenFiles& files) {
    Dictionaries shared;
    shared.reserve(manifest.dictionaries.size());
    for (const std::string& name : manifest.dictionaries) {
        shared.push_back(name.empty() ? nullptr
                                      : std::make_shared<const segment::Dictionary>(files.at(name)));
    }
    return shared;
}

std::vector<segment::Segment> openSegments(auto&& names, const OpenFiles& files, const Dictionaries& shared) {
    std::vector<segment::Segment> segments;
    for (const std::string& name : names) {
        segments.emplace_back(files.at(name), shared);
    }
    return segments;
}

/// Adds the parts that must all hold.
void addConjuncts(segment::Filter filter, std::vector<segment::Filter>& conjuncts) {
    if (filter.test || filter.isOr) {
        conjuncts.push_back(std::move(filter));
        return;
    }
    for (segment::Filter& part : filter.parts) {
        addConjuncts(std::move(part), conjuncts);
    }
}

}  // namespace

Snapshot::Snapshot(const Target& target, const Manifest& manifest, OpenFiles files)
    : version_(manifest.version),
      reach_(target.reach),
      parts_(manifest.parts),
      files_(std::move(files)),
      dictionaries_(dictionariesOf(manifest, files_)),
      store_(target.inputs->schema(),
             openSegments(std::views::join(std::views::transform(parts_, &Part::segments)), files_,
                          dictionaries_)),
      learnt_(store_.schema().columns.size()) {}

segment::Store Snapshot::storeOf(std::span<const std::string> segments) const {
    return {store_.schema(), openSegments(segments, files_, dictionaries_)};
}

bool Snapshot::covers(const plan::Query& query) const {
    return query.joinFilters.empty() && reaches(query.filter);
}

segment::Filter Snapshot::resolve(const plan::Filter& filter, const RunContext& context) const {
    return filter.map([&](const auto& test) {
        const auto* probe = std::get_if<plan::Probe>(&test);
        return segment::Filter::of(probe != nullptr ? probeDictionary(*probe, context)
                                                    : std::get<ColumnTest>(test));
    });
}

const Hierarchy& Snapshot::hierarchyOf(size_t column) const {
    Learnt& learnt = learnt_[column];
    std::call_once(learnt.hierarchyOnce, [&] { learnt.hierarchy = findHierarchy(store_, column); });
    return learnt.hierarchy;
}

const TimeSpread& Snapshot::spreadOf(size_t column) const {
    Learnt& learnt = learnt_[column];
    std::call_once(learnt.once, [&] { learnt.spread.emplace(store_, column); });
    return *learnt.spread;
}

const Vector& Snapshot::memberValues(size_t column, const Type& type) const {
    Learnt& learnt = learnt_[column];
    std::call_once(learnt.once,
                   [&] { learnt.memberValues = valuesOfMembers(store_.textValues(column), type); });
    return learnt.memberValues;
}

const segment::BlockCounts& Snapshot::countsOf(size_t column) const {
    Learnt& learnt = learnt_[column];
    std::call_once(learnt.countedOnce, [&] { learnt.counts.emplace(store_, column); });
    return *learnt.counts;
}

segment::Excerpt Snapshot::select(const plan::Query& query, std::span<const size_t> counted,
                                  const RunContext& context) const {
    std::vector<segment::Filter> parts;
    addConjuncts(resolve(query.filter, context), parts);
    const auto found = std::ranges::find_if(parts, [&](const segment::Filter& part) {
        return part.test && std::ranges::contains(counted, part.test->column) &&
               segment::BlockCounts::suits(store_, part.test->column);
    });
    if (found == parts.end()) {
        return segment::Excerpt::ofAll(
            segment::select(store_, segment::Filter::allOf(std::move(parts)), context.stop));
    }
    const ColumnTest test = std::move(*found->test);
    parts.erase(found);
    return countsOf(test.column)
        .select(
            test.condition, std::move(parts),
            {.keys = query.order, .from = query.offset, .to = query.offset + query.limit.value_or(rows())},
            context.stop);
}

bool Snapshot::passesEveryRow(const plan::Filter& filter, std::span<const size_t> counted,
                              const RunContext& context) const {
    return select({.filter = filter, .limit = 0}, counted, context).total == rows();
}

uint64_t Snapshot::run(const plan::Query& query, const BatchSink& sink, const RunContext& context,
                       std::span<const size_t> counted) const {
    const auto [selection, before, total] = select(query, counted, context);
    Batch batch;
    const auto emit = [&](std::span<const segment::RowRef> rows) {
        throwIfStopped(context.stop);
        store_.decode(query.columns, rows, batch);
        sink(batch);
    };
    const uint64_t from = query.offset - before;
    segment::visitInOrder(store_, selection, query.order, from, from + query.limit.value_or(total), emit,
                          context.stop);
    return total;
}

ColumnTest Snapshot::probeDictionary(const plan::Probe& probe, const RunContext& context) const {
    constexpr size_t valuesPerStatement = 100'000;
    const std::vector<std::string_view> values = store_.textValues(probe.column);
    duck::Connection connection = context.database.connect(context.stop);
    TextSet passing;
    for (const auto some : std::views::chunk(std::span(values), valuesPerStatement)) {
        connection.query(dialect::duckdb::probeSql(probe, some, context.now), [&](const Batch& positions) {
            for (const Int128 position : positions.columns.front().numbers) {
                passing.values.emplace_back(some[static_cast<ptrdiff_t>(position)]);
            }
        });
    }
    return {.column = probe.column, .condition = {.values = std::move(passing)}};
}

}  // namespace reckoner::accelerate
