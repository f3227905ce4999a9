#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "base/error.h"

namespace reckoner::project {

/// Keeps one thing loaded, on a thread of its own, so that a slow or silent source holds up nothing else.
template <typename Value>
class Follower {
public:
    using Clock = std::chrono::steady_clock;
    using Pointer = std::shared_ptr<const Value>;

    /// As in source::Feed.
    struct Steps {
        std::function<Pointer()> lastWhole;
        std::function<bool(const std::stop_token&)> hasChanged;
        std::function<Pointer(const std::stop_token&)> load;
    };

    struct State {
        /// The last whole version, perhaps from an earlier process.
        Pointer value;
        /// Why the last load failed, if it did.
        std::optional<Error> failure;
        bool hasTried = false;
        std::optional<Clock::time_point> loadingSince;
    };

    /// `onChange` is called on the follower's thread.
    Follower(Steps steps, Clock::duration interval, std::function<void()> onChange)
        : steps_(std::move(steps)),
          interval_(interval),
          onChange_(std::move(onChange)),
          thread_([this](const std::stop_token& stop) { follow(stop); }) {}

    [[nodiscard]] State state() const {
        const std::scoped_lock lock(mutex_);
        return state_;
    }

    void setInterval(Clock::duration interval) {
        const std::scoped_lock lock(mutex_);
        due_ |= std::exchange(interval_, interval) != interval;
        wake_.notify_one();
    }

    void checkNow() {
        const std::scoped_lock lock(mutex_);
        due_ = true;
        wake_.notify_one();
    }

    /// Asks it to end, and tells whether it has, so that destroying it would not wait.
    bool retire() {
        thread_.request_stop();
        return ended_;
    }

private:
    void update(const std::function<void(State&)>& change) {
        {
            const std::scoped_lock lock(mutex_);
            change(state_);
        }
        onChange_();
    }

    void follow(const std::stop_token& stop) {
        try {
            update([remembered = steps_.lastWhole()](State& state) { state.value = remembered; });
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the load below gives the cause
        }
        for (bool first = true; !stop.stop_requested(); first = false) {
            const auto started = Clock::now();
            check(first, stop);
            std::unique_lock lock(mutex_);
            // What is down or half written is looked at sooner; a long listing, less often.
            const auto pause =
                state_.failure ? std::min<Clock::duration>(interval_, std::chrono::seconds(5)) : interval_;
            wake_.wait_for(lock, stop, pause + std::min<Clock::duration>(pause, 4 * (Clock::now() - started)),
                           [&] { return due_; });
            due_ = false;
        }
        ended_ = true;
    }

    void check(bool first, const std::stop_token& stop) {
        try {
            if (first || steps_.hasChanged(stop)) {
                update([](State& state) { state.loadingSince = Clock::now(); });
                update([loaded = steps_.load(stop)](State& state) {
                    state = {.value = loaded, .hasTried = true};
                });
            }
        } catch (...) {
            update([error = currentError()](State& state) {
                state = {.value = state.value, .failure = error, .hasTried = true};
            });
        }
    }

    Steps steps_;
    Clock::duration interval_;
    std::function<void()> onChange_;
    mutable std::mutex mutex_;
    std::condition_variable_any wake_;
    State state_;
    bool due_ = false;
    std::atomic<bool> ended_ = false;
    std::jthread thread_;
};

}  // namespace reckoner::project
