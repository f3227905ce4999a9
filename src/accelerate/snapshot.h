#pragma once

#include <mutex>

#include "accelerate/hierarchy.h"
#include "accelerate/manifest.h"
#include "accelerate/open_files.h"
#include "accelerate/target.h"
#include "accelerate/time_spread.h"
#include "segment/block_counts.h"
#include "segment/filter.h"

namespace reckoner::accelerate {

/// What a query needs beside its plan, whatever runs it.
struct RunContext {
    duck::Database& database;
    /// Microseconds since 1970.
    int64_t now;
    const std::stop_token& stop;
};

/// A plan's rows, stored and mapped. Immutable, and safe to share between threads.
class Snapshot {
public:
    /// `files` holds the manifest's files.
    Snapshot(const Target& target, const Manifest& manifest, OpenFiles files);

    [[nodiscard]] const std::string& version() const { return version_; }
    [[nodiscard]] const OpenFiles& files() const { return files_; }
    [[nodiscard]] uint64_t rows() const { return store_.rows(); }
    [[nodiscard]] size_t parts() const { return parts_.size(); }
    [[nodiscard]] const segment::Store& store() const { return store_; }
    /// The names of a part's segment files. A name never comes to mean other rows.
    [[nodiscard]] const std::vector<std::string>& segmentsOf(size_t part) const {
        return parts_[part].segments;
    }
    /// Just the rows in these files.
    [[nodiscard]] segment::Store storeOf(std::span<const std::string> segments) const;

    /// Whether it holds every row that the query could give.
    [[nodiscard]] bool covers(const plan::Query& query) const;
    [[nodiscard]] bool reaches(const plan::Filter& filter) const { return !reach_ || reach_->covers(filter); }
    /// The filter with its probes answered by the engine.
    [[nodiscard]] segment::Filter resolve(const plan::Filter& filter, const RunContext& context) const;
    /// Passes on the query's rows in order, and gives how many match before the offset and limit.
    /// `counted` are columns that nearly every request tests, which earns them counts by block.
    [[nodiscard]] uint64_t run(const plan::Query& query, const BatchSink& sink, const RunContext& context,
                               std::span<const size_t> counted = {}) const;
    [[nodiscard]] bool passesEveryRow(const plan::Filter& filter, std::span<const size_t> counted,
                                      const RunContext& context) const;

    // These three are worked out when first asked for.
    [[nodiscard]] const Hierarchy& hierarchyOf(size_t column) const;
    [[nodiscard]] const TimeSpread& spreadOf(size_t column) const;
    /// By id, the value in each of a column's members (see plan::StoredAggregate). A column has one `type`.
    [[nodiscard]] const Vector& memberValues(size_t column, const Type& type) const;

private:
    struct Learnt {
        std::once_flag once;
        std::optional<TimeSpread> spread;
        Vector memberValues;
        std::once_flag countedOnce;
        std::optional<segment::BlockCounts> counts;
        std::once_flag hierarchyOnce;
        Hierarchy hierarchy;
    };

    [[nodiscard]] const segment::BlockCounts& countsOf(size_t column) const;
    /// The matching rows, or enough of them for the query's page.
    [[nodiscard]] segment::Excerpt select(const plan::Query& query, std::span<const size_t> counted,
                                          const RunContext& context) const;
    [[nodiscard]] ColumnTest probeDictionary(const plan::Probe& probe, const RunContext& context) const;

    std::string version_;
    std::optional<Reach> reach_;
    std::vector<Part> parts_;
    OpenFiles files_;
    std::vector<std::shared_ptr<const segment::Dictionary>> dictionaries_;
    segment::Store store_;
    /// By column.
    mutable std::vector<Learnt> learnt_;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace reckoner::accelerate
