#pragma once

#include <condition_variable>
#include <thread>

#include "accelerate/snapshot_store.h"

namespace reckoner::accelerate {

/// Keeps the wanted snapshots built, on threads of its own. Those on remote data have their own threads, so
/// that a download that stalls holds up no other. Thread-safe.
class Builder {
public:
    struct Status {
        /// The last that was built or opened, of whatever version. Null if there is none.
        SnapshotPtr snapshot;
        /// Whether another process has since put a different version on disk.
        bool isSuperseded = false;
        /// The version that is being built, if any.
        std::string building;
        Progress progress;
        /// Why the last try at the version asked about failed. It is tried again later.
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
        SnapshotPtr snapshot;
        std::optional<source::Stamp> stampOnDisk;
        bool isSuperseded = false;
        std::string failedVersion;
        std::optional<Error> failure;
        Clock::duration pause{};
        Clock::time_point retryAt;
        Clock::time_point lastTried;
    };

    struct Running {
        Target target;
        std::stop_source stop;
        Progress progress;
    };

    [[nodiscard]] const Target* nextTarget(bool remote);
    void work(bool remote, const std::stop_token& stop);
    void build(const Target& target, const SnapshotPtr& earlier, const std::stop_token& stop);

    const SnapshotStore& store_;
    std::function<void()> onChange_;

    mutable std::mutex mutex_;
    std::condition_variable_any wake_;
    std::vector<Target> targets_;
    std::optional<std::set<std::string>> kept_;
    bool sweepDue_ = false;
    std::map<std::string, Slot> slots_;
    std::map<std::string, Running> running_;
    Counts counts_;
    std::vector<std::jthread> threads_;
};

}  // namespace reckoner::accelerate
