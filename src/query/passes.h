#pragma once

#include <list>
#include <map>

#include "accelerate/native_grouping.h"
#include "base/table.h"
#include "query/attempt.h"
#include "query/compose/row_operations.h"
#include "semantic/model.h"

namespace reckoner::query {

accelerate::Accelerators acceleratorsOf(const ServedReport& served);

/// The groupings of one request. They are gathered first and then run together, so that those of different
/// measures and tiles can be merged, and share scans. Here, and only here, a model's guards are applied.
class Passes {
public:
    using Ticket = size_t;

    struct Subquery {
        const semantic::Model& model;
        /// An AND.
        plan::Filter filter;
        std::vector<plan::GroupKey> keys;
        std::vector<plan::AggregatePtr> aggregates;
        /// For explanations.
        std::string_view purpose;
    };

    explicit Passes(Attempt& attempt);

    [[nodiscard]] Attempt& attempt() const { return attempt_; }

    /// `slowest` comes to be at least as slow as what answers it.
    Ticket add(Subquery subquery, Server& slowest);
    /// Counts values that the request holds in memory. Throws Fault::TooLarge beyond a quarter of
    /// `limits.memory`.
    void charge(uint64_t values);
    /// Runs all that have been added.
    void run();

    // Results last as long as this object.
    [[nodiscard]] size_t rows(Ticket ticket) const { return entries_[ticket].table->rows; }
    [[nodiscard]] Columns keys(Ticket ticket) const;
    [[nodiscard]] const Vector& aggregate(Ticket ticket, size_t index) const;
    /// Whether they were merged, and so have the same rows in the same order.
    [[nodiscard]] bool areAligned(Ticket left, Ticket right) const {
        return entries_[left].table == entries_[right].table;
    }

    /// A date or timestamp dimension's latest finite value among all the rows that the user may see. It is
    /// run at once, so call it while nothing else has been added.
    std::optional<Int128> latest(const semantic::Model& model, size_t column, Server& slowest);

private:
    struct Entry {
        std::string_view purpose;
        Server* slowest;
        size_t keys;
        /// Whether a rollup with only the coarser column of the policy could answer it.
        bool mayBeCoarser = false;
        const Table* table = nullptr;
        std::vector<size_t> aggregates;
    };
    class Round;

    Attempt& attempt_;
    uint64_t valuesLeft_;
    std::vector<Entry> entries_;
    /// Those of the last entries.
    std::vector<plan::Grouping> pending_;
    std::list<Table> tables_;
    std::map<std::pair<const semantic::Model*, size_t>, std::pair<Ticket, Server>> latest_;
};

}  // namespace reckoner::query
