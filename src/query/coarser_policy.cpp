#include "query/coarser_policy.h"

#include "query/compose/row_operations.h"
#include "semantic/guard.h"

namespace reckoner::query {
namespace {

Condition conditionOfValues(const Vector& column, const RowNumbers& rows) {
    std::set<std::string> texts;
    std::vector<NumberRange> numbers;
    bool hasNull = false;
    for (const uint32_t row : rows) {
        if (column.nulls[row] != 0) {
            hasNull = true;
        } else if (column.type.holdsBytes()) {
            texts.emplace(column.bytes[row]);
        } else {
            numbers.push_back({.low = column.numbers[row], .high = column.numbers[row]});
        }
    }
    Condition condition{.values = numberSet(std::move(numbers)), .matchesNull = hasNull};
    if (!texts.empty()) {
        condition.values = TextSet{{texts.begin(), texts.end()}};
    }
    return condition;
}

/// A level will do if none of its values occurs both in a row that passes and in one that fails.
std::optional<ColumnTest> coarserTest(const Condition& condition, const accelerate::Hierarchy& hierarchy) {
    const Table& combinations = hierarchy.combinations;
    const plan::Filter test = plan::Filter::of(ColumnTest{.column = 0, .condition = condition});
    const Columns fine = {combinations.columns.data()};
    RowNumbers passing;
    RowNumbers failing;
    for (const uint32_t row : allRows(combinations.rows)) {
        (rowPasses(test, fine, row) ? passing : failing).push_back(row);
    }
    for (size_t level = 1; level < hierarchy.columns.size(); ++level) {
        const Vector passed = gather(combinations.columns[level], passing);
        const Vector failed = gather(combinations.columns[level], failing);
        if (std::ranges::all_of(matchRows({&passed}, passing.size(), {&failed}, failing.size()),
                                [](uint32_t match) { return match == noRow; })) {
            return ColumnTest{.column = hierarchy.columns[level],
                              .condition = conditionOfValues(combinations.columns[level], passing)};
        }
    }
    return std::nullopt;
}

}  // namespace

bool CoarserFilter::isBetterBeside(const plan::Filter& criteria) const {
    std::vector<size_t> tested;
    semantic::addTestedColumns(criteria, tested);
    return !std::ranges::contains(tested, fineColumn);
}

std::optional<CoarserFilter> coarserPolicy(const plan::Filter& policy, const accelerate::Snapshot& snapshot) {
    for (const auto [place, part] : std::views::enumerate(policy.parts)) {
        const auto* test = part.test ? std::get_if<ColumnTest>(&*part.test) : nullptr;
        if (auto coarser = test == nullptr
                               ? std::nullopt
                               : coarserTest(test->condition, snapshot.hierarchyOf(test->column))) {
            CoarserFilter found{.filter = policy, .fineColumn = test->column, .column = coarser->column};
            found.filter.parts[place] = plan::Filter::of(*std::move(coarser));
            return found;
        }
    }
    return std::nullopt;
}

}  // namespace reckoner::query
