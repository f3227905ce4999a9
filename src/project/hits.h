#pragma once

#include <map>
#include <mutex>

#include "catalog/resources.h"
#include "query/query_log.h"

namespace reckoner::project {

/// How many requests each snapshot and rollup has served. They are counted from the query log's entries, on
/// its thread, so a request pays nothing for it. Thread-safe.
class Hits {
public:
    void count(const query::LogEntry& entry);

    /// With no rollup's name, of the snapshot.
    [[nodiscard]] uint64_t of(const catalog::ResourceKey& key, const std::string& rollup = "") const;
    [[nodiscard]] std::chrono::system_clock::time_point since() const { return since_; }

private:
    using Accelerator = std::pair<catalog::ResourceKey, std::string>;

    std::chrono::system_clock::time_point since_ = std::chrono::system_clock::now();
    mutable std::mutex mutex_;
    std::map<Accelerator, uint64_t> counts_;
};

}  // namespace reckoner::project
