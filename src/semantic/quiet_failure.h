#pragma once

#include "plan/aggregate_functions.h"
#include "semantic/binder.h"

// A snapshot computes expressions on all rows, before any policy. So one that fails on a hidden row, such as
// `case when salary > 9000 then 'x'::integer end`, would tell its author of that row. Where an editor had a
// hand in a report or model of protected data, these make every expression give null where it would fail.
// They throw Fault::InvalidProject for the few calls whose failures DuckDB cannot turn into null.

namespace reckoner::semantic {

/// Keeps comparisons bare, so that joins still use their keys.
plan::Expr quietCondition(const plan::Expr& condition, Binder& binder);
plan::AggregateParts quietAggregate(plan::AggregateParts call, Binder& binder);
void quieten(std::span<plan::Output> outputs, Binder& binder);
void quieten(plan::Rows& rows, Binder& binder);

/// What an output was before `quieten`.
plan::Expr beforeQuieting(const plan::Expr& value);

}  // namespace reckoner::semantic
