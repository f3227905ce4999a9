#include "accelerate/rollup_rounds.h"

#include "accelerate/advisor.h"
#include "accelerate/dashboard_rollups.h"
#include "accelerate/rollups.h"
#include "base/log.h"
#include "base/text.h"

namespace reckoner::accelerate {
namespace {

std::vector<RollupFacts> unbuiltOf(const RollupTarget& target, const DashboardRollups& derived,
                                   std::span<const ChosenRollup> chosen, const RollupFolder& folder) {
    std::vector<RollupFacts> unbuilt;
    const auto note = [&](RollupFacts facts, BuildState state, std::string_view cause) {
        facts.state = state;
        facts.cause = cause;
        if (!std::ranges::contains(unbuilt, facts.name, &RollupFacts::name)) {
            unbuilt.push_back(std::move(facts));
        }
    };
    for (const RollupShape& shape : derived.refused) {
        note(factsOf(target, shape, ""), BuildState::Off,
             "its fields have too many values for it to be much smaller than the snapshot");
    }
    for (const ChosenRollup& rollup : derived.chosen) {
        if (!std::ranges::contains(chosen, rollup.shape, &ChosenRollup::shape)) {
            note(factsOf(target, rollup.shape, rollup.origin), BuildState::Off,
                 "it does not fit in limits.rollups");
        }
    }
    for (const auto& [shape, error] : folder.failures()) {
        const auto rollup = std::ranges::find(chosen, shape, &ChosenRollup::shape);
        note(factsOf(target, shape, rollup != chosen.end() ? rollup->origin : ""), BuildState::Failed,
             error.what());
    }
    return unbuilt;
}

RouteNotes::Miss missOf(const RollupFacts& unbuilt) {
    return {.name = unbuilt.name, .reason = "it is not built: " + unbuilt.cause};
}

}  // namespace

fs::path rollupFolderOf(const RollupKeeper::Options& options, const std::string& model) {
    return options.folder / fileNameFor(model);
}

void RollupRounds::settle(const WantedRollups& wanted, const std::stop_token& stop) {
    // A build puts real sizes in the place of estimates, which may change the choice.
    constexpr int mostRounds = 4;
    if (wanted.targets.empty() && !fs::exists(options_.folder)) {
        return;
    }
    fs::create_directories(options_.folder);
    const FileLock lock(lockFileOf(options_.folder), stop);
    const uint64_t budget = options_.diskBytes - std::min(options_.diskBytes, sweep(wanted));
    for (int round = 0; round < mostRounds && runRound(wanted.targets, budget, stop); ++round) {
    }
}

uint64_t RollupRounds::sweep(const WantedRollups& wanted) {
    std::set<fs::path> kept;
    if (wanted.kept) {
        workload_.keepOnly(*wanted.kept);
        std::erase_if(folders_, [&](const auto& folder) { return !wanted.kept->contains(folder.first); });
        for (const std::string& model : *wanted.kept) {
            kept.insert(rollupFolderOf(options_, model));
        }
    }
    uint64_t bytes = 0;
    for (const fs::path& folder : foldersIn(options_.folder)) {
        const auto isIn = [&](const RollupTarget& target) {
            return rollupFolderOf(options_, target.model) == folder;
        };
        if (std::ranges::any_of(wanted.targets, isIn)) {
            continue;
        }
        if (wanted.kept && !kept.contains(folder)) {
            fs::remove_all(folder);
            logEvent(LogLevel::Info, "rollups_removed", {{"folder", folder.filename().native()}});
        }
        bytes += bytesIn(folder);
    }
    return bytes;
}

bool RollupRounds::runRound(std::span<const RollupTarget> targets, uint64_t budget,
                            const std::stop_token& stop) {
    const double today = daysSince1970(std::chrono::system_clock::now());
    std::vector<ModelUse> uses;
    std::vector<DashboardRollups> derived;
    for (const RollupTarget& target : targets) {
        RollupFolder& folder =
            folders_.try_emplace(target.model, rollupFolderOf(options_, target.model)).first->second;
        folder.load(target);
        const SizeOf sizeOf = [&folder, &stop](const RollupShape& shape) {
            return folder.sizeOf(shape, stop);
        };
        derived.push_back(deriveRollups(target.needs ? *target.needs : std::span<const TileNeed>(),
                                        target.time, target.snapshot->rows(), sizeOf));
        uses.push_back({.snapshotRows = target.snapshot->rows(),
                        .asks = workload_.asksOf(target.model, target.inputs->definition(), today),
                        .derived = derived.back().chosen,
                        .advised = folder.advised(),
                        .sizeOf = sizeOf});
    }
    const auto chosen = chooseRollups(uses, budget, today);
    RollupFolder::Limits limits{.memoryBytes = options_.memoryBytes, .spareBytes = budget};
    for (const ChosenRollup& rollup : std::views::join(chosen)) {
        limits.spareBytes -= rollup.size.bytes;
    }
    const auto announce = [&](size_t i, BuildState state) {
        const RollupFolder& folder = folders_.at(targets[i].model);
        std::vector<RollupFacts> all = unbuiltOf(targets[i], derived[i], chosen[i], folder);
        for (const ChosenRollup& rollup : chosen[i]) {
            if (!folder.failures().contains(rollup.shape)) {
                all.emplace_back(factsOf(targets[i], rollup.shape, rollup.origin)).state = state;
            }
        }
        announce_(targets[i], std::move(all));
    };
    for (size_t i = 0; i < targets.size(); ++i) {
        announce(i, BuildState::Waiting);
    }
    bool anyChanged = false;
    for (size_t i = 0; i < targets.size(); ++i) {
        RollupFolder& folder = folders_.at(targets[i].model);
        announce(i, BuildState::Building);
        const bool changed = folder.update(chosen[i], limits, stop);
        std::vector<RollupFacts> unbuilt = unbuiltOf(targets[i], derived[i], chosen[i], folder);
        publish_(targets[i],
                 folder.served(std::views::transform(unbuilt, missOf) | std::ranges::to<std::vector>()));
        announce_(targets[i], std::move(unbuilt));
        anyChanged = anyChanged || changed;
    }
    return anyChanged;
}

std::optional<Error> RollupRounds::failure() const {
    for (const RollupFolder& folder : std::views::values(folders_)) {
        if (!folder.failures().empty()) {
            return folder.failures().begin()->second;
        }
    }
    return std::nullopt;
}

void RollupRounds::forgetFailures() {
    std::ranges::for_each(std::views::values(folders_), &RollupFolder::forgetFailures);
}

}  // namespace reckoner::accelerate
