#pragma once

#include <functional>

#include "source/database/account.h"

namespace reckoner::source::db {

/// Does a session's waiting, so that all of it is bounded and can be cancelled.
class Waiter {
public:
    /// Until `connected`, all waits together have the account's `connectTimeout`.
    Waiter(const Account& account, std::stop_token stop)
        : account_(account), stop_(std::move(stop)), connectBy_(Clock::now() + account.connectTimeout()) {}

    /// From here on, each wait has the account's `timeout`.
    void connected() { connectBy_.reset(); }

    /// Waits for poll(2) `events`, or for `isDone`, which is asked now and then. False if it gave up.
    /// Client libraries call this, so it does not throw.
    bool await(int socket, short events, const std::function<bool()>& isDone = {});

    /// Says why a wait gave up, if one did.
    void throwIfGaveUp() const;

private:
    using Clock = std::chrono::steady_clock;

    const Account& account_;
    std::stop_token stop_;
    std::optional<Clock::time_point> connectBy_;
    bool timedOut_ = false;
};

}  // namespace reckoner::source::db
