#include "accelerate/rollup_keeper.h"

#include <sys/resource.h>

#include <condition_variable>
#include <thread>

#include "accelerate/rollup_rounds.h"
#include "accelerate/rollups.h"
#include "base/log.h"
#include "segment/spare_cores.h"

namespace reckoner::accelerate {
namespace {

bool isSameTarget(const RollupTarget& left, const RollupTarget& right) {
    return std::tie(left.model, left.snapshot, left.time, left.needs) ==
           std::tie(right.model, right.snapshot, right.time, right.needs);
}

bool servesAlike(const ServedRollups& left, const ServedRollups& right) {
    return left.rollups->snapshot() == right.rollups->snapshot() &&
           left.files.names() == right.files.names() && left.facts.size() == right.facts.size() &&
           left.rollups->unbuilt() == right.rollups->unbuilt();
}

}  // namespace

class RollupKeeper::Work {
public:
    Work(Options options, std::function<void()> onChange)
        : options_(std::move(options)),
          onChange_(std::move(onChange)),
          rounds_(options_, workload_, std::bind_front(&Work::publish, this),
                  std::bind_front(&Work::announce, this)) {}

    void want(std::vector<RollupTarget> targets, std::optional<std::set<std::string>> kept) {
        std::unique_lock lock(mutex_);
        const bool isNew =
            !std::ranges::equal(targets, wanted_.targets, isSameTarget) || kept != wanted_.kept;
        wanted_ = {.targets = std::move(targets), .kept = std::move(kept)};
        // The mapping of a file that is only gone is sound, and serves until the file is built again.
        size_t gone = 0;
        for (ServedRollups& served : std::views::values(served_)) {
            gone += served.files.forgetMissing();
        }
        const size_t withdrawn = std::erase_if(served_, [&](const auto& entry) {
            return !isKept(entry.first) || !entry.second.files.isIntact();
        });
        std::erase_if(announced_, [&](const auto& entry) { return !isKept(entry.first); });
        if (isNew || gone + withdrawn > 0) {
            makeDue();
        }
        lock.unlock();
        if (withdrawn > 0) {
            onChange_();
        }
    }

    RollupsPtr rollupsOf(const std::string& model, const SnapshotPtr& snapshot) const {
        const std::scoped_lock lock(mutex_);
        const auto found = served_.find(model);
        if (found == served_.end()) {
            return nullptr;
        }
        const RollupsPtr& rollups = found->second.rollups;
        const bool isEmpty = rollups->all().empty() && rollups->unbuilt().empty();
        return rollups->snapshot() == snapshot && !isEmpty ? rollups : nullptr;
    }

    void observe(std::chrono::system_clock::time_point when, std::span<const Demand> demands) {
        if (workload_.observe(daysSince1970(when), demands)) {
            const std::scoped_lock lock(mutex_);
            makeDue();
        }
    }

    void openExisting() {
        for (const RollupTarget& target : wantedNow().targets) {
            publish(target,
                    openServedRollups(target, rollupFolderOf(options_, target.model), options_.diskBytes));
        }
    }

    /// Gives the failure of any one rollup, and throws those of the whole.
    std::optional<Error> settle(bool triesFailuresAgain, const std::stop_token& stop) {
        const std::scoped_lock turn(roundsMutex_);
        if (triesFailuresAgain) {
            rounds_.forgetFailures();
        }
        rounds_.settle(wantedNow(), stop);
        return rounds_.failure();
    }

    void start() {
        // Threads inherit their maker's priority, and these serve queries too.
        segment::shareWithSpareCores(2, [](size_t) {});
        thread_ = std::jthread([this](const std::stop_token& stop) { keep(stop); });
    }

    std::vector<RollupFacts> facts(bool withUnbuilt) const {
        const std::scoped_lock lock(mutex_);
        std::vector<RollupFacts> all;
        for (const RollupTarget& target : wanted_.targets) {
            const auto served = served_.find(target.model);
            std::span<const RollupFacts> inUse;
            if (served != served_.end() && served->second.rollups->snapshot() == target.snapshot) {
                inUse = served->second.facts;
            }
            all.append_range(inUse);
            if (const auto announced = announced_.find(target.model);
                withUnbuilt && announced != announced_.end()) {
                std::ranges::copy_if(announced->second, std::back_inserter(all), [&](const RollupFacts& one) {
                    return !std::ranges::contains(inUse, one.shape, &RollupFacts::shape);
                });
            }
        }
        return all;
    }

    bool isBusy() const {
        const std::scoped_lock lock(mutex_);
        return isDue_ || isSettling_;
    }

private:
    using Clock = std::chrono::steady_clock;

    // These two need the lock.
    bool isKept(const std::string& model) const {
        return !wanted_.kept || wanted_.kept->contains(model) ||
               std::ranges::contains(wanted_.targets, model, &RollupTarget::model);
    }
    void makeDue() {
        isDue_ = true;
        wake_.notify_all();
    }

    WantedRollups wantedNow() const {
        const std::scoped_lock lock(mutex_);
        return wanted_;
    }

    void publish(const RollupTarget& target, ServedRollups served) {
        std::unique_lock lock(mutex_);
        const auto earlier = served_.find(target.model);
        if (earlier != served_.end() && servesAlike(earlier->second, served)) {
            earlier->second.facts = std::move(served.facts);
            return;
        }
        served_.insert_or_assign(target.model, std::move(served));
        lock.unlock();
        onChange_();
    }

    void announce(const RollupTarget& target, std::vector<RollupFacts> rollups) {
        const std::scoped_lock lock(mutex_);
        announced_.insert_or_assign(target.model, std::move(rollups));
    }

    void failUnfinished(const Error& error) {
        const std::scoped_lock lock(mutex_);
        for (RollupFacts& rollup : std::views::join(std::views::values(announced_))) {
            if (rollup.state == BuildState::Building || rollup.state == BuildState::Waiting) {
                rollup.state = BuildState::Failed;
                rollup.cause = error.what();
            }
        }
    }

    bool settlesWell(bool triesFailuresAgain, const std::stop_token& stop) {
        try {
            return !settle(triesFailuresAgain, stop);
        } catch (...) {
            if (const Error error = currentError(); error.fault() != Fault::Cancelled) {
                logEvent(LogLevel::Warning, "rollup_failed", {{"cause", error.what()}});
                failUnfinished(error);
            }
            return false;
        }
    }

    /// Besides news, a regular review drops what has gone unused, and tries failures again.
    void keep(const std::stop_token& stop) {
        using namespace std::chrono_literals;
        constexpr int lowPriority = 10;
        constexpr Clock::duration usualPause = 10min;
        ::setpriority(PRIO_PROCESS, 0, lowPriority);  // on Linux, of this thread alone
        Clock::duration failurePause = 1s;
        Clock::time_point reviewAt = Clock::now();
        std::unique_lock lock(mutex_);
        while (wake_.wait_until(lock, stop, reviewAt, [&] { return isDue_; }), !stop.stop_requested()) {
            isDue_ = false;
            isSettling_ = true;
            lock.unlock();
            const bool isReview = Clock::now() >= reviewAt;
            const bool wentWell = settlesWell(isReview, stop);
            reviewAt = isReview ? Clock::now() + usualPause : reviewAt;
            failurePause = wentWell ? 1s : std::min(failurePause * (isReview ? 2 : 1), usualPause);
            reviewAt = wentWell ? reviewAt : std::min(reviewAt, Clock::now() + failurePause);
            lock.lock();
            isSettling_ = false;
            wake_.wait_for(lock, stop, 50ms, [] { return false; });
        }
    }

    Options options_;
    std::function<void()> onChange_;
    Workload workload_;

    std::mutex roundsMutex_;
    RollupRounds rounds_;

    mutable std::mutex mutex_;
    std::condition_variable_any wake_;
    WantedRollups wanted_;
    std::map<std::string, ServedRollups> served_;
    std::map<std::string, std::vector<RollupFacts>> announced_;
    bool isDue_ = false;
    bool isSettling_ = false;
    std::jthread thread_;
};

RollupKeeper::RollupKeeper(Options options, std::function<void()> onChange)
    : work_(std::make_unique<Work>(std::move(options), std::move(onChange))) {}

RollupKeeper::~RollupKeeper() = default;

void RollupKeeper::want(std::vector<RollupTarget> targets, std::optional<std::set<std::string>> kept) {
    work_->want(std::move(targets), std::move(kept));
}

RollupsPtr RollupKeeper::rollupsOf(const std::string& model, const SnapshotPtr& snapshot) const {
    return work_->rollupsOf(model, snapshot);
}

void RollupKeeper::observe(std::chrono::system_clock::time_point when, std::span<const Demand> demands) {
    work_->observe(when, demands);
}

void RollupKeeper::openExisting() {
    work_->openExisting();
}

void RollupKeeper::buildNow(const std::stop_token& stop) {
    if (const auto failure = work_->settle(true, stop)) {
        throw Error(*failure);
    }
}

void RollupKeeper::start() {
    work_->start();
}

std::vector<RollupFacts> RollupKeeper::facts() const {
    return work_->facts(false);
}

std::vector<RollupFacts> RollupKeeper::factsWithUnbuilt() const {
    return work_->facts(true);
}

bool RollupKeeper::isBusy() const {
    return work_->isBusy();
}

}  // namespace reckoner::accelerate
