#include "source/remote/retry.h"

#include <condition_variable>

#include "base/cancellation.h"

namespace reckoner::source {

void withRetries(const std::stop_token& stop, const std::function<void()>& attempt,
                 const uint64_t* progress) {
    using namespace std::chrono_literals;
    using Clock = std::chrono::steady_clock;
    constexpr std::array pauses{100ms, 300ms, 900ms};
    constexpr auto patience = 10s;

    size_t failures = 0;
    for (auto since = Clock::now();;) {
        const uint64_t before = progress == nullptr ? 0 : *progress;
        try {
            attempt();
            return;
        } catch (const Setback&) {
            if (progress != nullptr && *progress > before) {
                failures = 0;
                since = Clock::now();
            }
            if (failures == pauses.size() || Clock::now() - since > patience) {
                throw;
            }
        }
        pauseFor(pauses[failures++], stop);
    }
}

void pauseFor(std::chrono::milliseconds time, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
    throwIfStopped(stop);
}

}  // namespace reckoner::source
