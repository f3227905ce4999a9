#pragma once

#include "accelerate/snapshot.h"

namespace reckoner::accelerate {

struct StoreOptions {
    /// Holds a folder for each snapshot.
    fs::path folder;
    /// Where workers make their spill folders.
    fs::path scratchFolder;
    /// `limits.memory`. A worker plans for half of it, and is stopped beyond all of it.
    uint64_t memoryBytes = 0;
    /// `limits.snapshots`
    uint64_t diskBytes = 0;
    TimeZone timeZone;
    bool background = false;
};

struct Progress {
    size_t partsDone = 0;
    size_t parts = 0;
    uint64_t rows = 0;
};

using ProgressSink = std::function<void(const Progress&)>;

struct Built {
    SnapshotPtr snapshot;
    /// The rest were reused.
    size_t partsBuilt = 0;
};

/// A project's snapshots on disk. Any number of processes may use it at once.
class SnapshotStore {
public:
    explicit SnapshotStore(StoreOptions options) : options_(std::move(options)) {}

    /// Null unless just that version is there, sound and within the budget. `earlier` may be null; its
    /// files need not be checked again.
    [[nodiscard]] SnapshotPtr open(const Target& target, const SnapshotPtr& earlier) const;

    /// Builds the parts that are missing, in a worker, and switches the snapshot in. If another process is
    /// building it, waits and reuses its work. Throws Fault::Unavailable if the data changes meanwhile.
    [[nodiscard]] Built build(const Target& target, const SnapshotPtr& earlier,
                              const ProgressSink& onProgress, const std::stop_token& stop) const;

    /// Changes whenever any version of the snapshot is switched in.
    [[nodiscard]] std::optional<source::Stamp> stampOf(const Target& target) const;
    [[nodiscard]] bool holdsAnotherVersion(const Target& target) const;

    /// Removes the snapshots of any other name, unless they are being built.
    void keepOnly(const std::set<std::string>& names) const;

private:
    [[nodiscard]] fs::path folderOf(const std::string& name) const;
    /// The disk that the other snapshots leave.
    [[nodiscard]] uint64_t roomFor(const std::string& name) const;

    StoreOptions options_;
    mutable std::timed_mutex workerTurn_;
};

}  // namespace reckoner::accelerate
