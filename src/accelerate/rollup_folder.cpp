#include "accelerate/rollup_folder.h"

#include "accelerate/rollup_build.h"
#include "accelerate/rollup_size.h"
#include "accelerate/rollups.h"
#include "base/log.h"

namespace reckoner::accelerate {
namespace {

std::string definitionOf(const RollupTarget& target) {
    return std::format("{} {}", target.inputs->definition(),
                       target.time ? std::to_string(*target.time) : "-");
}

/// Whether sizes found for the one are a fair guess for the other.
bool isAboutAsMany(uint64_t rows, uint64_t otherRows) {
    return std::max(rows, otherRows) / 5 * 4 <= std::min(rows, otherRows);
}

ServedRollups serve(const RollupTarget& target, std::span<const StoredRollup> stored, OpenFiles files,
                    std::vector<RouteNotes::Miss> unbuilt) {
    std::vector<Rollup> rollups;
    std::set<std::string> read;
    for (const StoredRollup& rollup : stored) {
        const RollupShape& shape = rollup.chosen.shape;
        rollups.push_back({.shape = shape,
                           .size = rollup.chosen.size,
                           .layout = layoutOf(shape, target.time),
                           .store = openRollupFiles(target, shape, files, rollup.filesRead()),
                           .name = rollupName(shape, target.inputs->rows())});
        read.merge(rollup.filesRead());
    }
    files.keepOnly(read);
    ServedRollups served{
        .rollups = std::make_shared<const Rollups>(target.snapshot, std::move(rollups), std::move(unbuilt)),
        .files = std::move(files)};
    for (const auto& [rollup, opened] : std::views::zip(stored, served.rollups->all())) {
        RollupFacts& facts = served.facts.emplace_back(factsOf(target, opened.shape, rollup.chosen.origin));
        facts.name = opened.name;
        facts.rows = opened.size.rows;
        facts.bytes = opened.size.bytes;
        facts.partsReused = rollup.pieces.size();
    }
    return served;
}

const StoredRollup* smallestContaining(const RollupManifest& manifest, const RollupShape& shape) {
    const StoredRollup* smallest = nullptr;
    for (const StoredRollup& rollup : manifest.rollups) {
        if (rollup.chosen.shape.contains(shape) &&
            (smallest == nullptr || rollup.chosen.size.rows < smallest->chosen.size.rows)) {
            smallest = &rollup;
        }
    }
    return smallest;
}

void remember(RollupManifest& manifest, const ChosenRollup& rollup, uint64_t snapshotRows) {
    constexpr size_t mostMeasurements = 200;
    std::vector<Measurement>& all = manifest.measurements;
    std::erase_if(all, [&](const Measurement& earlier) { return earlier.shape == rollup.shape; });
    all.insert(all.begin(), {.shape = rollup.shape, .size = rollup.size, .snapshotRows = snapshotRows});
    all.resize(std::min(all.size(), mostMeasurements));
}

}  // namespace

RollupFacts factsOf(const RollupTarget& target, const RollupShape& shape, std::string origin) {
    const plan::Rows& rows = target.inputs->rows();
    RollupFacts facts{
        .model = target.model, .name = rollupName(shape, rows), .origin = std::move(origin), .shape = shape};
    for (const size_t column : shape.columns) {
        facts.dimensions.push_back(rows.outputs[column].name);
    }
    return facts;
}

ServedRollups openServedRollups(const RollupTarget& target, const fs::path& folder, uint64_t diskBytes) {
    RollupManifest manifest = RollupManifest::read(folder).value_or(RollupManifest());
    const bool isUpToDate =
        manifest.definition == definitionOf(target) && areOf(manifest.pieces, *target.snapshot);
    OpenFiles files(folder);
    std::vector<StoredRollup> usable;
    for (StoredRollup& rollup : manifest.rollups) {
        if (isUpToDate && rollup.chosen.size.bytes <= diskBytes && files.add(rollup.filesRead()).empty()) {
            diskBytes -= rollup.chosen.size.bytes;
            usable.push_back(std::move(rollup));
        }
    }
    return serve(target, usable, std::move(files), {});
}

void RollupFolder::load(RollupTarget target) {
    constexpr size_t mostEstimates = 10'000;
    const uint64_t rows = target.snapshot->rows();
    if (target.snapshot != target_.snapshot) {
        piecesBuilt_.clear();
        failures_.clear();
    }
    if (stored_.definition != definitionOf(target) || !isAboutAsMany(rows, rowsWhenEstimated_) ||
        estimates_.size() > mostEstimates) {
        estimates_.clear();
        rowsWhenEstimated_ = rows;
    }
    target_ = std::move(target);
    onDisk_ = RollupManifest::read(folder_);
    stored_ = onDisk_ && onDisk_->definition == definitionOf(target_)
                  ? *onDisk_
                  : RollupManifest{.definition = definitionOf(target_)};
    std::erase_if(stored_.measurements,
                  [&](const Measurement& measured) { return !isAboutAsMany(rows, measured.snapshotRows); });
    forgetDamage();
}

void RollupFolder::forgetDamage() {
    for (const auto& [file, cause] : files_.open(stored_.files())) {
        logEvent(LogLevel::Warning, "rollup_damaged", {{"model", target_.model}, {"cause", cause}});
        for (StoredRollup& rollup : stored_.rollups) {
            std::erase_if(rollup.pieces,
                          [&](const auto& piece) { return std::ranges::contains(piece.second, file); });
            if (std::ranges::contains(rollup.merged, file)) {
                rollup.merged.clear();
            }
        }
    }
}

std::vector<ChosenRollup> RollupFolder::advised() const {
    std::vector<ChosenRollup> found;
    for (const StoredRollup& rollup : stored_.rollups) {
        if (rollup.chosen.origin == advisorOrigin) {
            found.push_back(rollup.chosen);
        }
    }
    return found;
}

std::optional<RollupSize> RollupFolder::sizeOf(const RollupShape& shape, const std::stop_token& stop) {
    const auto provedTooLong = [&](const Measurement& measured) {
        return measured.shape.groupsLike(shape) && measured.size.rows > mostRollupRows(measured.snapshotRows);
    };
    if (!canRollUp(target_, shape) || std::ranges::any_of(stored_.measurements, provedTooLong)) {
        return std::nullopt;
    }
    if (const StoredRollup* stored = stored_.find(shape)) {
        return stored->chosen.size;
    }
    if (const auto measured = std::ranges::find(stored_.measurements, shape, &Measurement::shape);
        measured != stored_.measurements.end()) {
        return measured->size;
    }
    if (!estimates_.contains(shape)) {
        estimates_.emplace(shape, estimateRollup(target_, shape, stop));
    }
    RollupSize size = estimates_.at(shape);
    for (const StoredRollup& stored : stored_.rollups) {
        if (stored.chosen.shape.groupsLike(shape)) {
            size.rows = stored.chosen.size.rows;
            return size;
        }
    }
    return size.rows <= mostRollupRows(rowsWhenEstimated_) ? std::optional(size) : std::nullopt;
}

bool RollupFolder::update(std::vector<ChosenRollup> chosen, Limits& limits, const std::stop_token& stop) {
    // Each comes after those that contain it, and so can be built from one of them.
    std::ranges::sort(chosen, {}, [](const ChosenRollup& rollup) {
        const RollupShape& shape = rollup.shape;
        return std::tuple(shape.grain, -std::ssize(shape.columns), -std::ssize(shape.states), shape);
    });
    RollupManifest next{.definition = stored_.definition,
                        .pieces = planPieces(piecesByPart(*target_.snapshot), stored_.pieces),
                        .measurements = stored_.measurements};
    fs::create_directories(folder_);
    try {
        for (const ChosenRollup& rollup : chosen) {
            buildInto(next, rollup, limits, stop);
        }
        const bool changes = next.rollups != stored_.rollups || next.measurements != stored_.measurements;
        commit(std::move(next));
        return changes;
    } catch (...) {
        removeUnlisted(folder_, onDisk_ ? onDisk_->files() : std::set<std::string>());
        throw;
    }
}

void RollupFolder::buildInto(RollupManifest& next, const ChosenRollup& chosen, Limits& limits,
                             const std::stop_token& stop) {
    if (failures_.contains(chosen.shape)) {
        return;
    }
    const auto started = std::chrono::steady_clock::now();
    const std::string name = rollupName(chosen.shape, target_.inputs->rows());
    const StoredRollup* earlier = stored_.find(chosen.shape);
    StoredRollup rollup = earlier != nullptr ? *earlier : StoredRollup();
    rollup.chosen = chosen;
    const uint64_t allowed = limits.spareBytes + chosen.size.bytes;
    RollupOutcome built;
    try {
        built = buildRollup(std::move(rollup), {.target = target_,
                                                .pieces = next.pieces,
                                                .folder = folder_,
                                                .files = files_,
                                                .parent = smallestContaining(next, chosen.shape),
                                                .memoryBytes = limits.memoryBytes,
                                                .diskBytes = allowed,
                                                .stop = stop});
    } catch (...) {
        const Error error = currentError();
        if (error.fault() == Fault::Cancelled) {
            throw;
        }
        logEvent(LogLevel::Warning, "rollup_failed",
                 {{"model", target_.model}, {"rollup", name}, {"cause", error.what()}});
        failures_.emplace(chosen.shape, Error(error.fault(), "the rollup {} of the model {} failed: {}", name,
                                              target_.model, error.what()));
        return;
    }
    const RollupSize size = built.rollup.chosen.size;
    if (built.piecesBuilt > 0 || !built.isWhole) {
        logEvent(LogLevel::Info, built.isWhole ? "rollup_built" : "rollup_too_large",
                 {{"model", target_.model},
                  {"rollup", name},
                  {"origin", chosen.origin},
                  {"rows", size.rows},
                  {"bytes", size.bytes},
                  {"partsBuilt", built.piecesBuilt},
                  {"partsReused", built.rollup.pieces.size() - built.piecesBuilt},
                  {"ms", (std::chrono::steady_clock::now() - started) / std::chrono::milliseconds(1)}});
    }
    limits.spareBytes = allowed - (built.isWhole ? size.bytes : 0);
    piecesBuilt_[chosen.shape] += built.piecesBuilt;
    if (built.isWhole) {
        next.rollups.push_back(std::move(built.rollup));
    } else {
        remember(next, built.rollup.chosen, target_.snapshot->rows());
    }
}

void RollupFolder::commit(RollupManifest next) {
    for (const StoredRollup& earlier : stored_.rollups) {
        const RollupShape& shape = earlier.chosen.shape;
        if (next.find(shape) != nullptr) {
            continue;
        }
        logEvent(LogLevel::Info, "rollup_dropped",
                 {{"model", target_.model},
                  {"rollup", rollupName(shape, target_.inputs->rows())},
                  {"origin", earlier.chosen.origin}});
        if (!std::ranges::contains(next.measurements, shape, &Measurement::shape)) {
            remember(next, earlier.chosen, target_.snapshot->rows());
        }
    }
    if (next.rollups.empty() && next.measurements.empty()) {
        fs::remove_all(folder_);
    } else {
        if (next != onDisk_) {
            next.write(folder_);
        }
        onDisk_ = next;
        removeUnlisted(folder_, next.files());
    }
    files_.keepOnly(next.files());
    stored_ = std::move(next);
}

ServedRollups RollupFolder::served(std::vector<RouteNotes::Miss> unbuilt) const {
    ServedRollups served = serve(target_, stored_.rollups, files_, std::move(unbuilt));
    for (auto&& [rollup, facts] : std::views::zip(stored_.rollups, served.facts)) {
        facts.partsBuilt = std::min(piecesBuilt_.at(rollup.chosen.shape), facts.partsReused);
        facts.partsReused -= facts.partsBuilt;
    }
    return served;
}

}  // namespace reckoner::accelerate
