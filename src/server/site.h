#pragma once

#include "query/lane.h"
#include "server/metrics.h"
#include "server/server.h"

namespace reckoner::server {

/// What all connections and handlers share.
struct Site {
    /// Here `basePath` is empty, or has a slash at its start and none at its end.
    const Options options;
    query::Service& service;
    identity::Gate& gate;
    Backoffice backoffice;
    Metrics metrics;
    /// For handlers that wait.
    query::Lane waiting{8, 256};
    /// For what waits for LDAP or an OpenID provider, so that neither holds up local users. It outlasts
    /// `signingIn`, which hands work on to it.
    query::Lane askingProviders{16, 256};
    query::Lane signingIn{4, 256};
    query::Lane uploading{8, 32};
    /// One thread, so that a listing has the visits that came before it.
    query::Lane bookmarking{1, 1024};
};

}  // namespace reckoner::server
