#pragma once

#include "query/publication.h"
#include "semantic/report_request.h"

namespace reckoner::query {

/// A request that has been read and bound to its user, with what will answer it.
struct Route {
    ServedReport served;
    plan::Query query;
    bool bySnapshot = false;
    /// Empty if the answer may not be cached.
    std::string cacheKey;

    [[nodiscard]] std::string_view servedBy() const { return bySnapshot ? "snapshot" : "engine"; }
};

/// Nothing if the request must wait for a later publication. Throws if it is refused.
std::optional<Route> findRoute(const Publication& publication, const Call& call, semantic::Extent extent,
                               const accelerate::RunContext& context);

}  // namespace reckoner::query
