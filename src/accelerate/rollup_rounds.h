#pragma once

#include "accelerate/rollup_folder.h"
#include "accelerate/workload.h"

namespace reckoner::accelerate {

fs::path rollupFolderOf(const RollupKeeper::Options& options, const std::string& model);

/// What RollupKeeper::want was last told.
struct WantedRollups {
    std::vector<RollupTarget> targets;
    std::optional<std::set<std::string>> kept;
};

/// Brings the rollups of all models into line with what is wanted and asked. For one thread at a time.
class RollupRounds {
public:
    /// Is given each model's rollups as soon as they are on disk.
    using Publish = std::function<void(const RollupTarget&, ServedRollups)>;
    /// Is given those that are being brought up to date or wait for that, and at last those that cannot be
    /// had.
    using Announce = std::function<void(const RollupTarget&, std::vector<RollupFacts>)>;

    RollupRounds(const RollupKeeper::Options& options, Workload& workload, Publish publish, Announce announce)
        : options_(options),
          workload_(workload),
          publish_(std::move(publish)),
          announce_(std::move(announce)) {}

    /// Holds the lock on the folder meanwhile.
    void settle(const WantedRollups& wanted, const std::stop_token& stop);

    /// Of a rollup that is not tried again until `forgetFailures`.
    [[nodiscard]] std::optional<Error> failure() const;
    void forgetFailures();

private:
    /// Removes the rollups of models that are gone, and gives the bytes of those that stay but are not wanted
    /// now.
    uint64_t sweep(const WantedRollups& wanted);
    bool runRound(std::span<const RollupTarget> targets, uint64_t budget, const std::stop_token& stop);

    const RollupKeeper::Options& options_;
    Workload& workload_;
    Publish publish_;
    Announce announce_;
    std::map<std::string, RollupFolder> folders_;
};

}  // namespace reckoner::accelerate
