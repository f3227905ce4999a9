#pragma once

#include <atomic>
#include <stop_token>
#include <thread>

namespace reckoner::cli {

/// Call it first.
void tuneProcess();

/// Turns SIGINT and SIGTERM into a request to stop. A second one ends the process at once. Make it before
/// any other thread.
class SignalWatcher {
public:
    SignalWatcher();
    ~SignalWatcher();

    [[nodiscard]] std::stop_token stop() const { return stop_.get_token(); }
    /// As a shell reports death by the signal that came.
    [[nodiscard]] int exitStatus() const { return 128 + received_; }

private:
    std::stop_source stop_;
    std::atomic<int> received_ = 0;
    std::jthread thread_;
};

}  // namespace reckoner::cli
