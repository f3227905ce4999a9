#include "accelerate/build.h"

#include "accelerate/build_job.h"
#include "accelerate/part_plan.h"
#include "base/cancellation.h"
#include "base/log.h"
#include "base/text.h"

namespace reckoner::accelerate {
namespace {

class Build {
public:
    Build(const BuildOrder& order, OpenFiles files)
        : order_(order), inputs_(*order.target.inputs), files_(std::move(files)) {}

    Built run() {
        committed_ = soundPartsOnDisk();
        if (committed_.version == order_.target.version()) {
            requireRoom(files_.bytes());
            return {.snapshot = std::make_shared<const Snapshot>(order_.target, committed_, files_)};
        }
        PartPlan plan = planParts(order_.target, committed_.parts);
        manifest_ = {.definition = inputs_.definition(), .parts = std::move(plan.reused)};
        // With no part left that uses them, new dictionaries shed the values that are gone.
        manifest_.dictionaries =
            manifest_.parts.empty() ? std::vector<std::string>() : committed_.dictionaries;
        progress_.parts = plan.missing.size();
        try {
            std::span<PlannedPart> left = plan.missing;
            do {
                left = left.subspan(buildSome(left));
            } while (!left.empty());
        } catch (...) {
            committed_.commit(order_.folder);  // removes what the worker left
            if (currentError().fault() != Fault::Cancelled) {
                requireIntact();
            }
            throw;
        }
        return {.snapshot = std::make_shared<const Snapshot>(order_.target, manifest_, files_),
                .partsBuilt = plan.missing.size()};
    }

private:
    Manifest soundPartsOnDisk() {
        Manifest found = Manifest::read(order_.folder).value_or(Manifest());
        if (found.definition != inputs_.definition()) {
            return {};
        }
        for (const auto& [file, cause] : files_.open(found.files())) {
            logEvent(LogLevel::Warning, "snapshot_damaged",
                     {{"report", order_.target.name}, {"cause", cause}});
            found.version.clear();
            const bool isDictionary = std::ranges::contains(found.dictionaries, file);
            std::erase_if(found.parts, [&](const Part& part) {
                return isDictionary || std::ranges::contains(part.segments, file);
            });
        }
        return found;
    }

    /// Builds as many of the parts as can be fetched together, commits them, and gives their number. So
    /// remote data need not fit in the mirror.
    size_t buildSome(std::span<PlannedPart> parts) {
        Pieces pieces;
        size_t count = 0;
        for (uint64_t bytes = 0; count < parts.size(); ++count) {
            bytes += bytesOf(inputs_.from(), parts[count].pieces);
            if (count > 0 && bytes > inputs_.from().bytesPerFetch()) {
                break;
            }
            pieces.append_range(parts[count].pieces);
        }
        // A key is checked across all the pieces when they fit together.
        const Pieces all = order_.target.pieces();
        const bool hasKey = inputs_.datasets().at(inputs_.rows().from.dataset).key != nullptr;
        if (hasKey && bytesOf(inputs_.from(), all) <= inputs_.from().bytesPerFetch()) {
            pieces = all;
        }
        const auto leases = inputs_.fetch(pieces, order_.stop);
        std::unique_lock turn(order_.workerTurn, std::defer_lock);
        while (!turn.try_lock_for(std::chrono::milliseconds(50))) {
            throwIfStopped(order_.stop);
        }
        runWorker(parts.first(count), pieces);

        manifest_.version = count == parts.size() ? order_.target.version() : "";
        if (const auto failures = files_.open(manifest_.files()); !failures.empty()) {
            throw Error(Fault::Internal, "a new snapshot file cannot be read back: {}",
                        failures.begin()->second);
        }
        requireRoom(files_.bytes());
        manifest_.commit(order_.folder);
        committed_ = manifest_;
        return count;
    }

    void runWorker(std::span<PlannedPart> parts, const Pieces& fetched) {
        const ScratchFolder spill(order_.options.scratchFolder);
        BuildJob job{.folder = order_.folder,
                     .spillFolder = spill.path() / "spill",
                     .memoryBytes = order_.options.memoryBytes / 2,
                     .timeZone = std::string(order_.options.timeZone.name()),
                     .schema = inputs_.schema(),
                     .dictionaries = manifest_.dictionaries};
        for (const Input& input : std::views::values(inputs_.datasets())) {
            job.files.append_range(input.table->engineFiles());
        }
        std::vector<std::pair<KeyCheck*, Pieces>> checked;
        inputs_.forEachKey(fetched, [&](KeyCheck& key, std::span<const size_t> pieces) {
            if (auto sql = key.pendingSql(pieces)) {
                job.checks.push_back(std::move(*sql));
                checked.emplace_back(&key, Pieces(pieces.begin(), pieces.end()));
            }
        });
        job.parts.assign_range(std::views::transform(parts, &PlannedPart::sql));

        files_.open(manifest_.files());
        written_ = files_.bytes();
        order_.onProgress(progress_);
        worker::run(
            buildJobKind, jobDocument(job),
            {.memoryBytes = order_.options.memoryBytes, .background = order_.options.background},
            [&](const Json& message) { takeMessage(message, parts); }, order_.stop);
        requireIntact();
        for (const auto& [key, pieces] : checked) {
            key->notePassed(pieces);
        }
    }

    void takeMessage(const Json& message, std::span<PlannedPart> parts) {
        if (message.contains("dictionaries")) {
            manifest_.dictionaries = message.at("dictionaries");
            return;
        }
        progress_.rows += message.at("rows").get<uint64_t>();
        if (message.contains("part")) {
            Part& part = manifest_.parts.emplace_back(parts[message.at("part")].part);
            part.segments = message.at("segments");
            for (const std::string& name : part.segments) {
                requireRoom(written_ += fs::file_size(order_.folder / name));
            }
            ++progress_.partsDone;
        }
        order_.onProgress(progress_);
    }

    void requireIntact() const {
        if (!inputs_.isIntact()) {
            throw Error(Fault::Unavailable, "the data changed while the snapshot was being built");
        }
    }

    /// A snapshot that cannot be kept up to date gives all its room back.
    void requireRoom(uint64_t bytes) {
        if (const uint64_t room = order_.room(); bytes > room) {
            committed_ = {};
            committed_.commit(order_.folder);
            throw Error(Fault::OutOfResources,
                        "the snapshot needs more than the {} left of limits.snapshots ({}); raise that, or "
                        "bound the report with `accelerate: {{window: ...}}`",
                        byteSizeText(room), byteSizeText(order_.options.diskBytes));
        }
    }

    const BuildOrder& order_;
    const Inputs& inputs_;
    OpenFiles files_;
    /// What the folder is to hold if the build fails, and what it will hold if not.
    Manifest committed_;
    Manifest manifest_;
    Progress progress_;
    uint64_t written_ = 0;
};

}  // namespace

Built runBuild(const BuildOrder& order, OpenFiles files) {
    return Build(order, std::move(files)).run();
}

}  // namespace reckoner::accelerate
