#include "accelerate/builder.h"

#include "base/log.h"

namespace reckoner::accelerate {

using namespace std::chrono_literals;

void Builder::want(std::vector<Target> targets, std::optional<std::set<std::string>> kept) {
    const std::scoped_lock lock(mutex_);
    targets_ = std::move(targets);
    if (kept && kept != kept_) {
        kept_ = std::move(kept);
        sweepDue_ = true;
        std::erase_if(slots_, [&](const auto& slot) { return !kept_->contains(slot.first); });
    }
    for (const Target& target : targets_) {
        Slot& slot = slots_[target.name];
        if (!slot.snapshot || slot.snapshot->version() != target.version()) {
            continue;
        }
        if (const auto stamp = store_.stampOf(target); std::exchange(slot.stampOnDisk, stamp) != stamp) {
            slot.isSuperseded = store_.holdsAnotherVersion(target);
        }
        // Files that another process has replaced are gone from the folder, but their mappings are sound.
        if (!slot.isSuperseded && !slot.snapshot->files().isIntact() && !store_.holdsAnotherVersion(target)) {
            slot.snapshot = nullptr;
        }
    }
    // New data does not stop a build: its parts will be reused, and steady arrivals would starve it.
    for (auto& [name, running] : running_) {
        const auto wanted = std::ranges::find(targets_, name, &Target::name);
        const bool redefined =
            wanted != targets_.end() && wanted->inputs->definition() != running.target.inputs->definition();
        if (redefined || (kept_ && !kept_->contains(name))) {
            running.stop.request_stop();
        }
    }
    wake_.notify_all();
}

Builder::Status Builder::statusOf(const Target& target) const {
    const std::scoped_lock lock(mutex_);
    const auto found = slots_.find(target.name);
    if (found == slots_.end()) {
        return {};
    }
    const Slot& slot = found->second;
    const auto running = running_.find(target.name);
    return {.snapshot = slot.snapshot,
            .isSuperseded = slot.isSuperseded,
            .building = running != running_.end() ? running->second.target.version() : "",
            .progress = running != running_.end() ? running->second.progress : Progress(),
            .failure = slot.failedVersion == target.version() ? slot.failure : std::nullopt};
}

Builder::Counts Builder::counts() const {
    const std::scoped_lock lock(mutex_);
    return counts_;
}

void Builder::openExisting() {
    std::unique_lock lock(mutex_);
    for (const Target& target : std::vector(targets_)) {
        lock.unlock();
        SnapshotPtr opened = store_.open(target, nullptr);
        lock.lock();
        slots_[target.name].snapshot = std::move(opened);
    }
    onChange_();
}

void Builder::start() {
    for (const bool remote : {false, true, true, true, true}) {
        threads_.emplace_back([this, remote](const std::stop_token& stop) { work(remote, stop); });
    }
}

// The one that has waited longest, so that a report whose data keeps changing does not starve the others.
const Target* Builder::nextTarget(bool remote) {
    const Target* next = nullptr;
    for (const Target& target : targets_) {
        if (target.inputs->isRemote() != remote || target.sourceIsDown || running_.contains(target.name)) {
            continue;
        }
        const Slot& slot = slots_[target.name];
        const std::string version = target.version();
        const bool done = slot.snapshot && slot.snapshot->version() == version;
        const bool pausing = slot.failedVersion == version && Clock::now() < slot.retryAt;
        if (!done && !pausing && (next == nullptr || slot.lastTried < slots_[next->name].lastTried)) {
            next = &target;
        }
    }
    return next;
}

void Builder::work(bool remote, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, stop, [&] { return sweepDue_ || nextTarget(remote) != nullptr; }) &&
           !stop.stop_requested()) {
        if (std::exchange(sweepDue_, false)) {
            try {
                store_.keepOnly(*kept_);
            } catch (...) {
                logEvent(LogLevel::Warning, "snapshot_not_removed", {{"cause", currentError().what()}});
            }
        }
        if (const Target* next = nextTarget(remote)) {
            const Target target = *next;
            const SnapshotPtr earlier = slots_[target.name].snapshot;
            std::stop_source stopping = running_.emplace(target.name, target).first->second.stop;
            lock.unlock();
            const std::stop_callback onShutdown(stop, [&] { stopping.request_stop(); });
            build(target, earlier, stopping.get_token());
            lock.lock();
            running_.erase(target.name);
            slots_[target.name].lastTried = Clock::now();
            onChange_();
        }
    }
}

void Builder::build(const Target& target, const SnapshotPtr& earlier, const std::stop_token& stop) {
    const auto started = Clock::now();
    const auto noteProgress = [&](const Progress& progress) {
        const std::scoped_lock lock(mutex_);
        running_.at(target.name).progress = progress;
    };
    try {
        const Built built = store_.build(target, earlier, noteProgress, stop);
        const Snapshot& snapshot = *built.snapshot;
        logEvent(LogLevel::Info, "snapshot_built",
                 {{"report", target.name},
                  {"rows", snapshot.rows()},
                  {"bytes", snapshot.files().bytes()},
                  {"partsBuilt", built.partsBuilt},
                  {"partsReused", snapshot.parts() - built.partsBuilt},
                  {"ms", (Clock::now() - started) / 1ms}});
        const std::scoped_lock lock(mutex_);
        slots_[target.name] = {.snapshot = built.snapshot};
        ++counts_.built;
    } catch (...) {
        const Error error = currentError();
        if (error.fault() == Fault::Cancelled) {
            return;
        }
        logEvent(LogLevel::Warning, "snapshot_failed", {{"report", target.name}, {"cause", error.what()}});
        const std::scoped_lock lock(mutex_);
        Slot& slot = slots_[target.name];
        const bool passing = error.fault() == Fault::Unavailable;
        slot.failedVersion = target.version();
        slot.failure = error;
        slot.pause = std::clamp<Clock::duration>(slot.pause * 2, 1s, passing ? 15s : 1h);
        slot.retryAt = Clock::now() + slot.pause;
        ++counts_.failed;
    }
}

}  // namespace reckoner::accelerate
