#include "base/text.h"
#include "cli/commands.h"
#include "cli/loading.h"
#include "cli/terminal.h"

namespace reckoner::cli {
namespace {

std::string buildOne(const project::Project& project, const accelerate::Target& target,
                     const std::stop_token& stop) {
    ProgressBar bar(target.name);
    const auto show = [&](const accelerate::Progress& progress) {
        const double share = static_cast<double>(progress.partsDone) / static_cast<double>(progress.parts);
        bar.update(progress.parts > 1 ? std::optional(share) : std::nullopt,
                   std::format("{} of {}, {}", progress.partsDone, counted(progress.parts, "part"),
                               counted(progress.rows, "row")));
    };
    const accelerate::Built built = project.snapshots().build(target, nullptr, show, stop);
    const accelerate::Snapshot& snapshot = *built.snapshot;
    return std::format("{}: {}, {} ({} built, {} reused), {}", target.name, counted(snapshot.rows(), "row"),
                       counted(snapshot.parts(), "part"), built.partsBuilt,
                       snapshot.parts() - built.partsBuilt, byteSizeText(snapshot.files().bytes()));
}

}  // namespace

void accelerate(const std::string& folder, const std::stop_token& stop) {
    project::Project project(project::Folder(folder), {});
    const auto [resolution, targets, publication] = load(project, stop);
    catalog::Diagnostics problems = resolution.problems;
    if (problems.empty()) {
        project.snapshots().keepOnly(targets | std::views::transform(&accelerate::Target::name) |
                                     std::ranges::to<std::set>());
    }
    for (const auto& [name, report] : resolution.compiled->reports) {
        const auto target = std::ranges::find(targets, name, &accelerate::Target::name);
        if (target != targets.end()) {
            catalog::attempt(
                problems,
                resolution.resources.at({.kind = catalog::ResourceKind::Report, .name = name})->name.at,
                [&] { printResult(buildOne(project, *target, stop)); });
        } else if (report) {
            printNote(std::format("{}: no snapshot, since {}", name,
                                  report->accelerate ? "a column or join reads the time of day"
                                                     : "it has `accelerate: false`"));
        }
    }
    project::failOn(problems);
}

}  // namespace reckoner::cli
