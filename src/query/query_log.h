#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "accelerate/rollup.h"
#include "base/error.h"
#include "base/files.h"

namespace reckoner::query {

/// One request, as the log keeps it.
struct LogEntry {
    std::chrono::system_clock::time_point time;
    std::string user;
    /// As `questionName` gives it, and the report, model or dashboard.
    std::string question;
    std::string name;
    std::string request;
    /// Empty if it failed.
    std::string servedBy;
    std::optional<Fault> fault;
    uint64_t rows = 0;
    std::chrono::microseconds elapsed{};
    std::vector<accelerate::Demand> demands;
};

/// Keeps the latest requests on disk, within a size. Slow ones are kept apart, so that quick ones cannot push
/// them out. Thread-safe. Any number of processes may share the folder. A disk that cannot be written loses
/// entries, with a warning, and fails no request.
class QueryLog {
public:
    struct Options {
        /// Made when first needed, in a folder that exists.
        fs::path folder;
        /// `limits.queryLog`. With 0, nothing is stored, and the listener still hears of every entry.
        uint64_t diskBytes = 0;
        /// `limits.slowQuery`
        std::chrono::milliseconds slow{};
        /// Is given every new entry, on the log's thread or that of a listing.
        std::function<void(const LogEntry&)> onEntry;
    };

    explicit QueryLog(Options options);
    /// Writes what is queued, and tells the listener of it.
    ~QueryLog();

    /// Only queues it: the log's own thread does the rest.
    void add(LogEntry entry);

    /// Passes on a sample of earlier demands before it returns: oldest first, each as an entry with only its
    /// time. Then passes on every new entry that has demands, one at a time, on any thread. Once this
    /// returns, the listener before is not running; null only removes it.
    void follow(std::function<void(const LogEntry&)> listener);

    /// The body of `GET /queries`, for a request such as `{"slow": true, "limit": 20}`. It has every entry
    /// that was added before the call. Reads files.
    [[nodiscard]] std::string listing(std::string_view request);

private:
    class Work;
    std::unique_ptr<Work> work_;
};

}  // namespace reckoner::query
