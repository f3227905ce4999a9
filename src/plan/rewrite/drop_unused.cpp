#include "plan/rewrite/drop_unused.h"

#include <set>
#include <utility>

namespace reckoner::plan {
namespace {

using JoinFilters = std::map<size_t, Filter>;

/// What a question reads of its rows.
struct Usage {
    std::set<size_t> outputs;
    std::set<std::string> aliases;
    bool seesRepeats = false;

    void add(const Expr& expression) {
        anyNode(expression, [&](const Expression& node) {
            if (const auto* field = node.as<Field>()) {
                aliases.insert(field->alias);
            } else if (const auto* identity = node.as<RowIdentity>()) {
                aliases.insert(identity->alias);
            }
            seesRepeats = seesRepeats || node.as<Copies>() != nullptr;
            return false;
        });
    }

    void add(const Filter& filter) {
        if (filter.test) {
            outputs.insert(std::visit([](const auto& test) { return test.column; }, *filter.test));
        }
        for (const Filter& part : filter.parts) {
            add(part);
        }
    }
};

bool dropOutputs(Rows& rows, Usage& usage) {
    for (size_t i = 0; i < rows.outputs.size(); ++i) {
        if (usage.outputs.contains(i)) {
            usage.add(rows.outputs[i].expression);
        } else {
            rows.outputs[i] = {.expression = make(Literal{})};
        }
    }
    return usage.outputs.size() < rows.outputs.size();
}

/// From the last, since a join's condition reads earlier ones.
bool dropJoins(Rows& rows, Usage& usage, JoinFilters& filters) {
    for (const Expr& condition : rows.conditions) {
        usage.add(condition);
    }
    if (const auto screen = rows.screens.find(afterJoins); screen != rows.screens.end()) {
        for (const Output& output : screen->second.outputs) {
            usage.add(output.expression);
        }
    }
    const size_t before = rows.joins.size();
    for (size_t i = before; i-- > 0;) {
        const Join& join = rows.joins[i];
        if (!join.keepsUnmatched || usage.aliases.contains(join.scan.alias) ||
            (usage.seesRepeats && !join.isToOne)) {
            usage.add(join.condition);
            continue;
        }
        rows.joins.erase(rows.joins.begin() + static_cast<ptrdiff_t>(i));
        filters.erase(i);
        for (auto& [index, filter] : std::exchange(filters, {})) {
            filters[index > i ? index - 1 : index] = std::move(filter);
        }
    }
    return rows.joins.size() < before;
}

bool dropFromRows(Rows& rows, Usage& usage, JoinFilters& filters) {
    const bool lostOutputs = dropOutputs(rows, usage);
    return dropJoins(rows, usage, filters) || lostOutputs;
}

/// Whether each joined row is already a different combination of the rows that the aggregate counts.
bool isOnceAnyway(const Aggregate& aggregate, const Rows& rows) {
    const auto isCounted = [&](const Scan& scan) {
        return std::ranges::contains(aggregate.oncePer, scan.alias);
    };
    return isCounted(rows.from) && std::ranges::all_of(rows.joins, [&](const Join& join) {
               return join.isToOne || isCounted(join.scan);
           });
}

bool dropOncePer(const Rows& rows, std::span<Grouping> groupings) {
    std::map<AggregatePtr, AggregatePtr> plainForms;
    for (Grouping& grouping : groupings) {
        for (AggregatePtr& aggregate : grouping.aggregates) {
            if (isOnceAnyway(*aggregate, rows)) {
                auto plain = std::make_shared<Aggregate>(*aggregate);
                plain->oncePer.clear();
                aggregate = plainForms.try_emplace(aggregate, std::move(plain)).first->second;
            }
        }
    }
    return !plainForms.empty();
}

}  // namespace

bool isDropped(const Output& output) {
    return output.engineType.empty();
}

bool dropUnused(Rows& rows, std::span<Grouping> groupings) {
    Usage usage;
    usage.add(groupings.front().filter);
    for (const Grouping& grouping : groupings) {
        for (const GroupKey& key : grouping.keys) {
            usage.outputs.insert(key.column);
        }
        for (const AggregatePtr& aggregate : grouping.aggregates) {
            usage.add(aggregate->call.expression);
            usage.aliases.insert_range(aggregate->oncePer);
        }
    }
    rows.order.clear();
    const bool dropped = dropFromRows(rows, usage, groupings.front().joinFilters);
    for (Grouping& grouping : groupings.subspan(1)) {
        grouping.joinFilters = groupings.front().joinFilters;
    }
    return dropOncePer(rows, groupings) || dropped;
}

bool dropUnused(Rows& rows, Query& query) {
    Usage usage{.outputs = {query.columns.begin(), query.columns.end()}, .seesRepeats = true};
    usage.add(query.filter);
    for (const auto* order : {&query.order, &rows.order}) {
        for (const SortKey& key : *order) {
            usage.outputs.insert(key.column);
        }
    }
    return dropFromRows(rows, usage, query.joinFilters);
}

}  // namespace reckoner::plan
