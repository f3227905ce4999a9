#pragma once

#include "accelerate/manifest.h"
#include "accelerate/open_files.h"
#include "accelerate/target.h"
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
    [[nodiscard]] size_t parts() const { return parts_; }

    /// Whether it holds every row that the query could give.
    [[nodiscard]] bool covers(const plan::Query& query) const;
    /// Passes on the query's rows in order, and gives how many match before the offset and limit.
    [[nodiscard]] uint64_t run(const plan::Query& query, const BatchSink& sink,
                               const RunContext& context) const;

private:
    [[nodiscard]] ColumnTest probeDictionary(const plan::Probe& probe, const RunContext& context) const;

    std::string version_;
    std::optional<Reach> reach_;
    size_t parts_;
    OpenFiles files_;
    segment::Store store_;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace reckoner::accelerate
