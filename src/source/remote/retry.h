#pragma once

#include <chrono>
#include <functional>
#include <stop_token>

#include "base/error.h"

namespace reckoner::source {

/// A failure that another attempt may not meet: a cut connection, a busy server.
class Setback : public Error {
public:
    explicit Setback(std::string_view cause) : Error(Fault::Unavailable, "{}", cause) {}
};

/// Repeats `attempt` after a Setback, a few times and not for long. The count starts again whenever
/// `progress`, if given, has grown.
void withRetries(const std::stop_token& stop, const std::function<void()>& attempt,
                 const uint64_t* progress = nullptr);

/// Sleeps, or throws Fault::Cancelled.
void pauseFor(std::chrono::milliseconds time, const std::stop_token& stop);

}  // namespace reckoner::source
