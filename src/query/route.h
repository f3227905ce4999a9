#pragma once

#include "query/publication.h"
#include "semantic/report_request.h"

namespace reckoner::query {

/// A request that has been read and bound to its user, with what will answer it.
struct Route {
    /// In the publication that it was found in.
    const ServedReport* served;
    plan::Query query;
    bool bySnapshot = false;
    /// Empty if the answer may not be cached.
    std::string cacheKey;

    /// Whether a snapshot answers it with no help from the engine.
    [[nodiscard]] bool isNative() const { return bySnapshot && !plan::hasProbe(query.filter); }
    [[nodiscard]] std::string_view servedBy() const { return bySnapshot ? "snapshot" : "engine"; }
};

/// Throws Fault::NotFound.
const PublishedReport& reportNamed(const Publication& publication, const std::string& name);

/// Nothing if the request must wait for a later publication. Throws if it is refused.
std::optional<Route> findRoute(const PublishedReport& published, const Call& call, semantic::Extent extent,
                               const accelerate::RunContext& context);

}  // namespace reckoner::query
