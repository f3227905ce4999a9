#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "accelerate/rollup.h"

namespace reckoner::accelerate {

/// The origin of a need that stands for queries which nobody has foreseen.
constexpr std::string_view broadOrigin = "any query";

/// A grouping that a dashboard will ask for.
struct TileNeed {
    /// Such as "dashboard overview".
    std::string origin;
    /// Its filter has the tile's own criteria and the defaults of the dashboard's filters.
    plan::Grouping grouping;
    /// Outputs that row policies and the clock test, and those that users may filter on.
    std::vector<size_t> guardColumns;
    std::vector<size_t> filterColumns;
};

/// A model whose snapshot is built.
struct RollupTarget {
    std::string model;
    std::shared_ptr<const Inputs> inputs;
    SnapshotPtr snapshot;
    std::optional<size_t> time;
    Calendar calendar;
    /// The same object for as long as the model and its dashboards are unchanged.
    std::shared_ptr<const std::vector<TileNeed>> needs;
};

enum class BuildState { Ready, Building, Waiting, Failed, Off };

/// A rollup, for people.
struct RollupFacts {
    std::string model;
    /// Such as "by month, product, region".
    std::string name;
    /// A TileNeed's, or "advisor".
    std::string origin;
    uint64_t rows = 0;
    uint64_t bytes = 0;
    size_t partsBuilt = 0;
    size_t partsReused = 0;
    RollupShape shape;
    /// The names of the shape's columns.
    std::vector<std::string> dimensions;
    BuildState state = BuildState::Ready;
    /// Why it failed or is off.
    std::string cause;
};

/// Decides which rollups to have, from dashboards and from the demands in the query log, and keeps them
/// built. Thread-safe. Any number of processes may share the folder.
class RollupKeeper {
public:
    struct Options {
        fs::path folder;
        /// `limits.rollups`
        uint64_t diskBytes = 0;
        /// `limits.memory`
        uint64_t memoryBytes = 0;
    };

    /// `onChange` is called, on any thread, when `rollupsOf` has something new.
    RollupKeeper(Options options, std::function<void()> onChange);
    ~RollupKeeper();

    /// Replaces what is wanted. Never waits for a build, and is cheap when nothing has changed. `kept` names
    /// all the models whose rollups may stay on disk, if that is known.
    void want(std::vector<RollupTarget> targets, std::optional<std::set<std::string>> kept);
    /// Null unless some are built for just this snapshot.
    [[nodiscard]] RollupsPtr rollupsOf(const std::string& model, const SnapshotPtr& snapshot) const;

    /// Takes in one entry of the query log, new or stored.
    void observe(std::chrono::system_clock::time_point when, std::span<const Demand> demands);

    /// Opens the wanted models' rollups that are on disk and up to date, and waits for that.
    void openExisting();
    /// Builds all that is wanted or advised now, on this thread. Throws the first failure after the rest.
    void buildNow(const std::stop_token& stop);
    /// From now on does so in the background, at low priority.
    void start();

    /// Of those in use.
    [[nodiscard]] std::vector<RollupFacts> facts() const;
    /// Also of those that are called for, but not in use.
    [[nodiscard]] std::vector<RollupFacts> factsWithUnbuilt() const;
    /// Whether it is choosing or building, or about to.
    [[nodiscard]] bool isBusy() const;

private:
    class Work;
    std::unique_ptr<Work> work_;
};

}  // namespace reckoner::accelerate
