#pragma once

#include "server/metrics.h"
#include "server/server.h"

namespace reckoner::server {

/// What all connections and handlers share.
struct Site {
    /// Here `basePath` is empty, or has a slash at its start and none at its end.
    const Options options;
    query::Service& service;
    identity::Tokens& tokens;
    Metrics metrics;
};

}  // namespace reckoner::server
