#pragma once

#include <condition_variable>
#include <thread>

#include "accelerate/snapshot_store.h"

namespace reckoner::accelerate {

/// Keeps the wanted snapshots built, one at a time, on a thread of its own. Thread-safe.
class Builder {
public:
    struct Status {
        /// Null until it is built.
        SnapshotPtr snapshot;
        /// Why the last try failed. It is tried again later.
        std::optional<Error> failure;
    };

    /// `onChange` is called when a status changes, perhaps with a lock held.
    Builder(const SnapshotStore& store, std::function<void()> onChange)
        : store_(store), onChange_(std::move(onChange)) {}

    /// Replaces what is wanted, and drops any snapshot whose files have been tampered with. `kept` names all
    /// that may stay on disk, if that is known.
    void want(std::vector<Target> targets, std::optional<std::set<std::string>> kept);
    [[nodiscard]] Status statusOf(const Target& target) const;

    /// Opens the wanted snapshots that are on disk, and waits for that.
    void openExisting();
    /// Until this is called, nothing is built.
    void start();

    struct Counts {
        uint64_t built = 0;
        uint64_t failed = 0;
    };
    [[nodiscard]] Counts counts() const;

private:
    using Clock = std::chrono::steady_clock;

    struct Slot {
        /// The last that was opened, of whatever version.
        SnapshotPtr snapshot;
        std::string failedVersion;
        std::optional<Error> failure;
        Clock::duration pause{};
        Clock::time_point retryAt;
        Clock::time_point lastTried;
    };

    [[nodiscard]] const Target* nextTarget();
    void work(const std::stop_token& stop);
    void build(const Target& target, const SnapshotPtr& earlier, const std::stop_token& stop);

    const SnapshotStore& store_;
    std::function<void()> onChange_;

    mutable std::mutex mutex_;
    std::condition_variable_any wake_;
    std::vector<Target> targets_;
    std::optional<std::set<std::string>> kept_;
    bool sweepDue_ = false;
    std::map<std::string, Slot> slots_;
    std::optional<Target> building_;
    std::stop_source stopBuild_;
    Counts counts_;
    std::jthread thread_;
};

}  // namespace reckoner::accelerate
