#pragma once

#include "accelerate/snapshot.h"

namespace reckoner::query {

/// A filter in which one test is replaced by one on a column of fewer values, and which passes just the same
/// rows of one snapshot. So "these 50 branches" becomes "this region", which is quicker to test, and which
/// rollups without the branch can answer.
struct CoarserFilter {
    plan::Filter filter;
    size_t fineColumn = 0;
    size_t column = 0;

    /// Not beside a test of the fine column, which the policy's own merges with.
    [[nodiscard]] bool isBetterBeside(const plan::Filter& criteria) const;
};

/// `policy` is an AND.
std::optional<CoarserFilter> coarserPolicy(const plan::Filter& policy, const accelerate::Snapshot& snapshot);

}  // namespace reckoner::query
