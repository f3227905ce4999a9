#pragma once

#include "accelerate/native_grouping.h"
#include "accelerate/rollup_keeper.h"
#include "accelerate/rollup_manifest.h"

namespace reckoner::accelerate {

/// A model's rollups, ready for queries.
struct ServedRollups {
    RollupsPtr rollups;
    /// Those that queries read.
    OpenFiles files;
    std::vector<RollupFacts> facts;
};

/// All that can be told before it is built.
RollupFacts factsOf(const RollupTarget& target, const RollupShape& shape, std::string origin);

/// The rollups in the folder that are sound and up to date, so far as they fit in `diskBytes`. It needs no
/// lock.
ServedRollups openServedRollups(const RollupTarget& target, const fs::path& folder, uint64_t diskBytes);

/// Keeps one model's rollups on disk, and remembers sizes and sound files from one round to the next. A round
/// is `load`, then `sizeOf`, then `update`, all under the lock of the rollups' folder.
class RollupFolder {
public:
    explicit RollupFolder(const fs::path& folder) : folder_(folder), files_(folder) {}

    struct Limits {
        uint64_t memoryBytes = 0;
        /// How far the rollups may exceed the sizes that they were chosen by. `update` takes from it.
        uint64_t spareBytes = 0;
    };

    void load(RollupTarget target);
    /// Those on disk that the advisor chose.
    [[nodiscard]] std::vector<ChosenRollup> advised() const;
    /// As SizeOf.
    std::optional<RollupSize> sizeOf(const RollupShape& shape, const std::stop_token& stop);
    /// Builds and drops until it holds these, but for any that fail or prove too large. Tells whether it
    /// changed.
    bool update(std::vector<ChosenRollup> chosen, Limits& limits, const std::stop_token& stop);
    [[nodiscard]] ServedRollups served(std::vector<RouteNotes::Miss> unbuilt) const;

    /// Those that failed are not tried again until the snapshot changes, or they are forgotten.
    [[nodiscard]] const std::map<RollupShape, Error>& failures() const { return failures_; }
    void forgetFailures() { failures_.clear(); }

private:
    void forgetDamage();
    void buildInto(RollupManifest& next, const ChosenRollup& chosen, Limits& limits,
                   const std::stop_token& stop);
    void commit(RollupManifest next);

    fs::path folder_;
    RollupTarget target_;
    /// What is on disk, and what of it is sound and still means the same.
    std::optional<RollupManifest> onDisk_;
    RollupManifest stored_;
    OpenFiles files_;
    std::map<RollupShape, RollupSize> estimates_;
    uint64_t rowsWhenEstimated_ = 0;
    /// For the present snapshot.
    std::map<RollupShape, size_t> piecesBuilt_;
    std::map<RollupShape, Error> failures_;
};

}  // namespace reckoner::accelerate
