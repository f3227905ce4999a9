#include "plan/query.h"

#include <algorithm>
#include <ranges>

namespace reckoner::plan {
namespace {

std::vector<Expr> expressionsOf(const Rows& rows, bool withJoinPolicies) {
    std::vector<Expr> all = rows.conditions;
    for (const Output& output : rows.outputs) {
        all.push_back(output.expression);
    }
    for (const Join& join : rows.joins) {
        all.push_back(join.condition);
        for (const Output& output :
             std::span(join.policyOutputs).first(withJoinPolicies ? join.policyOutputs.size() : 0)) {
            all.push_back(output.expression);
        }
    }
    for (const Screen& screen : std::views::values(rows.screens)) {
        all.append_range(screen.outputs | std::views::transform(&Output::expression));
    }
    return all;
}

}  // namespace

bool hasProbe(const Filter& filter) {
    return filter.test ? std::holds_alternative<Probe>(*filter.test)
                       : std::ranges::any_of(filter.parts, hasProbe);
}

bool Rows::readsClock() const {
    return std::ranges::any_of(expressionsOf(*this, false), mentions<Clock>);
}

std::vector<std::string> Rows::columnsOf(const Scan& scan, bool withJoinPolicies) const {
    std::vector<Field> fields;
    for (const Expr& expression : expressionsOf(*this, withJoinPolicies)) {
        collectFields(expression, fields);
    }
    std::vector<std::string> columns;
    for (const Field& field : fields) {
        if (field.alias == scan.alias) {
            columns.push_back(field.column);
        }
    }
    return columns;
}

}  // namespace reckoner::plan
