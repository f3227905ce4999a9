#pragma once

#include <stop_token>

#include "base/error.h"

namespace reckoner {

/// Long work calls this between steps.
inline void throwIfStopped(const std::stop_token& stop) {
    if (stop.stop_requested()) {
        throw Error(Fault::Cancelled, "the request was cancelled");
    }
}

}  // namespace reckoner
