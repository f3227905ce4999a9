#include "project/accelerator_listing.h"

namespace reckoner::project {
namespace {

Json stateOf(accelerate::BuildState state, const std::string& cause = "") {
    constexpr auto names = std::to_array<std::string_view>({"ready", "building", "waiting", "failed", "off"});
    return {{"state", names.at(std::to_underlying(state))}, {"cause", cause.empty() ? Json() : Json(cause)}};
}

/// Of a report or model whose snapshot is not wanted.
Json stateWithoutTarget(const query::PublishedReport& published) {
    using enum accelerate::BuildState;
    if (!published.current) {
        return published.failure ? stateOf(Failed, published.failure->what()) : stateOf(Waiting);
    }
    return stateOf(Off, published.current->whyNeverStored());
}

Json stateOfBuild(const accelerate::Target& target, const accelerate::Builder::Status& status) {
    using enum accelerate::BuildState;
    if (!status.building.empty()) {
        Json building = stateOf(Building);
        building["progress"] = {{"partsDone", status.progress.partsDone},
                                {"parts", status.progress.parts},
                                {"rows", status.progress.rows}};
        return building;
    }
    if (status.failure) {
        return stateOf(Failed, status.failure->what());
    }
    return target.sourceIsDown ? stateOf(Failed, "its source cannot be reached") : stateOf(Waiting);
}

Json diskUse(const fs::path& parent, uint64_t limit) {
    uint64_t bytes = 0;
    for (const fs::path& folder : accelerate::foldersIn(parent)) {
        bytes += accelerate::bytesIn(folder);
    }
    return {{"bytes", bytes}, {"limit", limit}};
}

class AcceleratorListing {
public:
    explicit AcceleratorListing(Project& project)
        : project_(project), view_(project.settle({}, std::chrono::milliseconds(0))) {}

    [[nodiscard]] Json snapshots() const {
        Json all = Json::array();
        for (const auto& [name, published] : view_.publication->reports) {
            all.push_back(snapshot({.kind = catalog::ResourceKind::Report, .name = name}, published));
        }
        for (const auto& [name, published] : view_.publication->models) {
            all.push_back(snapshot({.kind = catalog::ResourceKind::Model, .name = name}, published));
        }
        return all;
    }

    [[nodiscard]] Json rollups() const {
        Json all = Json::array();
        for (const accelerate::RollupFacts& facts : project_.rollups().factsWithUnbuilt()) {
            const auto model = view_.publication->models.find(facts.model);
            if (model != view_.publication->models.end()) {
                all.push_back(rollup(facts, model->second.withSnapshot()));
            }
        }
        return all;
    }

private:
    [[nodiscard]] Json snapshotState(const catalog::ResourceKey& key,
                                     const query::PublishedReport& published) const {
        if (published.current && published.current->snapshot) {
            return stateOf(accelerate::BuildState::Ready);
        }
        const auto target = std::ranges::find(view_.targets, snapshotNameOf(key), &accelerate::Target::name);
        return target == view_.targets.end() ? stateWithoutTarget(published)
                                             : stateOfBuild(*target, project_.builder().statusOf(*target));
    }

    [[nodiscard]] Json snapshot(const catalog::ResourceKey& key,
                                const query::PublishedReport& published) const {
        Json entry = {{"kind", kindName(key.kind)},
                      {"name", key.name},
                      {"hits", project_.hits().of(key)},
                      {"stored", nullptr},
                      {"progress", nullptr}};
        entry.update(snapshotState(key, published));
        if (const query::ServedReport* served = published.withSnapshot()) {
            entry["stored"] = {{"bytes", served->snapshot->files().bytes()},
                               {"rows", served->snapshot->rows()},
                               {"parts", served->snapshot->parts()},
                               {"dataAsOf", served->dataAsOf}};
        }
        return entry;
    }

    [[nodiscard]] Json rollup(const accelerate::RollupFacts& facts, const query::ServedReport* served) const {
        const catalog::ResourceKey model{.kind = catalog::ResourceKind::Model, .name = facts.model};
        Json entry = {{"model", facts.model},
                      {"name", facts.name},
                      {"dimensions", facts.dimensions},
                      {"grain", facts.shape.grain ? Json(grainName(*facts.shape.grain)) : Json()},
                      {"origin", facts.origin.empty() ? Json() : Json(facts.origin)},
                      {"hits", 0},
                      {"stored", nullptr}};
        entry.update(stateOf(facts.state, facts.cause));
        if (facts.state == accelerate::BuildState::Ready && served != nullptr) {
            entry["hits"] = project_.hits().of(model, facts.name);
            entry["stored"] = {{"bytes", facts.bytes},
                               {"rows", facts.rows},
                               {"parts", facts.partsBuilt + facts.partsReused},
                               {"dataAsOf", served->dataAsOf}};
        }
        return entry;
    }

    Project& project_;
    Project::View view_;
};

}  // namespace

Json acceleratorListing(Project& project) {
    // In the order in which work passes from one to the next, so that none is missed on its way.
    const AcceleratorListing listing(project);
    const Json snapshots = listing.snapshots();
    const bool isBusy =
        std::ranges::any_of(snapshots,
                            [](const Json& snapshot) {
                                return snapshot["state"] == "building" || snapshot["state"] == "waiting";
                            }) ||
        project.rollups().isBusy();
    const catalog::Limits& limits = project.settings().limits;
    return {{"busy", isBusy},
            {"snapshots", snapshots},
            {"rollups", listing.rollups()},
            {"disk",
             {{"snapshots", diskUse(project.folder().state() / "snapshots", limits.snapshots)},
              {"rollups", diskUse(project.folder().state() / "rollups", limits.rollups)}}},
            {"hitsSince", utcText(project.hits().since())}};
}

}  // namespace reckoner::project
