#include "project/rollup_publishing.h"

#include "semantic/dashboard_request.h"

namespace reckoner::project {
namespace {

std::vector<accelerate::TileNeed> tileNeedsOf(const std::string& model,
                                              const semantic::Compilation& compiled) {
    std::vector<accelerate::TileNeed> needs;
    const auto add = [&](std::string origin, const semantic::TileGrouping& tile) {
        needs.push_back({.origin = std::move(origin),
                         .grouping = tile.grouping,
                         .guardColumns = tile.guardColumns,
                         .filterColumns = tile.filterColumns});
    };
    for (const auto& [name, dashboard] : compiled.dashboards) {
        if (!dashboard) {
            continue;
        }
        for (const semantic::TileGrouping& tile : dashboard->groupings) {
            if (tile.model == model) {
                add("dashboard " + name, tile);
            }
        }
    }
    add(std::string(accelerate::broadOrigin), semantic::broadGrouping(*compiled.models.at(model)));
    return needs;
}

}  // namespace

void RollupPublishing::addTo(query::Publication& publication,
                             const std::shared_ptr<const semantic::Compilation>& compiled, bool isWhole) {
    std::erase_if(tileNeeds_, [&](const auto& entry) { return !publication.models.contains(entry.first); });
    std::vector<accelerate::RollupTarget> targets;
    std::set<std::string> kept;
    for (auto& [name, published] : publication.models) {
        if (!published.current || published.current->report->accelerate) {
            kept.insert(name);
        }
        const query::ServedReport* served = published.withSnapshot();
        if (served == nullptr) {
            continue;
        }
        // A previous version keeps its own needs, since another compilation's may mean other columns.
        TileNeeds& tiles = tileNeeds_[name];
        if (tiles.compiled != compiled && served->model == compiled->models.at(name)) {
            tiles = {.compiled = compiled,
                     .needs = std::make_shared<const std::vector<accelerate::TileNeed>>(
                         tileNeedsOf(name, *compiled))};
        }
        if (tiles.compiled && tiles.compiled->models.at(name) == served->model) {
            targets.push_back({.model = name,
                               .inputs = served->inputs,
                               .snapshot = served->snapshot,
                               .time = served->model->time,
                               .calendar = served->model->calendar,
                               .needs = tiles.needs});
        }
    }
    keeper_.want(std::move(targets), isWhole ? std::optional(std::move(kept)) : std::nullopt);
    for (auto& [name, published] : publication.models) {
        if (query::ServedReport* served = published.withSnapshot()) {
            served->rollups = keeper_.rollupsOf(name, served->snapshot);
        }
    }
}

std::vector<query::Measurement> rollupMeasurements(std::span<const accelerate::RollupFacts> rollups,
                                                   const query::Publication& publication) {
    std::vector<query::Measurement> counts;
    std::vector<query::Measurement> sizes;
    for (const auto& [model, published] : publication.models) {
        const bool isForAdmins = published.isProtected;
        counts.push_back({.name = "rollups",
                          .help = "A model's rollups in use.",
                          .labels = {{"model", model}},
                          .isForAdmins = isForAdmins});
        sizes.push_back({.name = "rollup_bytes",
                         .help = "Size of a model's rollups in use.",
                         .labels = {{"model", model}},
                         .isForAdmins = isForAdmins});
        for (const accelerate::RollupFacts& rollup : rollups) {
            if (rollup.model == model) {
                counts.back().value += 1;
                sizes.back().value += static_cast<double>(rollup.bytes);
            }
        }
    }
    counts.append_range(sizes);
    return counts;
}

}  // namespace reckoner::project
