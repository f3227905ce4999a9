#pragma once

#include "accelerate/snapshot_store.h"

namespace reckoner::accelerate {

struct BuildOrder {
    const Target& target;
    /// Locked by the caller.
    fs::path folder;
    /// The most bytes that the snapshot may take now.
    std::function<uint64_t()> room;
    /// Held while a worker runs: the memory setting allows for one at a time.
    std::timed_mutex& workerTurn;
    const StoreOptions& options;
    const ProgressSink& onProgress;
    const std::stop_token& stop;
};

/// Brings one folder up to date. `files` are those of it that are known to be sound.
Built runBuild(const BuildOrder& order, OpenFiles files);

}  // namespace reckoner::accelerate
