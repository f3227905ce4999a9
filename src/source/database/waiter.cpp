#include "source/database/waiter.h"

#include <poll.h>

#include "base/cancellation.h"

namespace reckoner::source::db {

bool Waiter::await(int socket, short events, const std::function<bool()>& isDone) {
    constexpr int sliceMilliseconds = 20;
    const Clock::time_point deadline = connectBy_.value_or(Clock::now() + account_.timeout);
    pollfd watched{.fd = socket, .events = events};
    while (!timedOut_ && !stop_.stop_requested()) {
        if (::poll(&watched, 1, sliceMilliseconds) > 0 || (isDone && isDone())) {
            return true;
        }
        timedOut_ = Clock::now() >= deadline;
    }
    return false;
}

void Waiter::throwIfGaveUp() const {
    throwIfStopped(stop_);
    if (!timedOut_) {
        return;
    }
    const std::chrono::duration<double> waited = connectBy_ ? account_.connectTimeout() : account_.timeout;
    throw account_.error(Fault::Unavailable,
                         std::format("no answer in {} s {}", waited.count(),
                                     connectBy_ ? "while connecting" : "to a query (see `timeout`)"));
}

}  // namespace reckoner::source::db
