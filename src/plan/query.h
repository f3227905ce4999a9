#pragma once

#include <map>

#include "base/condition.h"
#include "base/logic.h"
#include "base/type.h"
#include "plan/expression.h"

namespace reckoner::plan {

struct Output {
    Expr expression;
    std::string engineType;
    Type type;
    /// Whether a criterion or policy may test it.
    bool filtered = false;
    /// Whether rows are grouped by it, or its distinct values counted.
    bool grouped = false;
    /// What explanations call it: a dimension's name, a field's, or the measure that first needs it.
    std::string name;
};

struct Scan {
    std::string dataset;
    std::string alias;
};

struct Join {
    Scan scan;
    bool keepsUnmatched = true;
    Expr condition;
    /// Whether the dataset's key shows that no row finds more than one here.
    bool isToOne = false;
    /// What a row policy on a left-joined dataset reads. Query::joinFilters index these.
    std::vector<Output> policyOutputs;
};

/// A test on a physical column.
struct ColumnBound {
    std::string column;
    Condition condition;
};

/// A test that only an engine can run, on one text column. A snapshot has it run over the column's
/// dictionary.
struct Probe {
    size_t column = 0;
    /// Reads the column's value as the Variable `probedValue`.
    Expr predicate;
};

inline const Variable probedValue{.name = "probed"};

using Filter = Logic<std::variant<ColumnTest, Probe>>;

bool hasProbe(const Filter& filter);

/// A row policy that the engine applies before it computes anything else on those rows.
struct Screen {
    std::vector<Output> outputs;
    Filter filter;
};

/// In place of a scan's alias, for the joined rows.
inline const std::string afterJoins;

/// Joined, filtered and computed rows in a total order: the part of a question that is the same for every
/// request and user. A snapshot is these rows, stored.
struct Rows {
    Scan from;
    std::vector<Join> joins;
    /// All must hold.
    std::vector<Expr> conditions;
    /// What the conditions imply for `from`, by which whole files can be skipped.
    std::vector<ColumnBound> fromBounds;
    std::vector<Output> outputs;
    std::vector<SortKey> order;
    /// By a scan's alias, or `afterJoins`. Only in one user's copy of the rows, for the engine.
    std::map<std::string, Screen> screens;

    /// Whether the rows change from moment to moment, and so cannot be stored.
    [[nodiscard]] bool readsClock() const;
    /// The physical columns of one scan that anything reads.
    [[nodiscard]] std::vector<std::string> columnsOf(const Scan& scan, bool withJoinPolicies) const;
};

/// One request's question about some rows. Columns are indexes into their outputs.
struct Query {
    std::shared_ptr<const Rows> rows;
    std::vector<size_t> columns;
    Filter filter;
    /// By the index of a join: which of that dataset's rows may be joined.
    std::map<size_t, Filter> joinFilters;
    /// Comes before the rows' own order.
    std::vector<SortKey> order;
    uint64_t offset = 0;
    /// Unset for all rows.
    std::optional<uint64_t> limit;
};

}  // namespace reckoner::plan
