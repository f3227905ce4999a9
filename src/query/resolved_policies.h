#pragma once

#include <mutex>
#include <unordered_map>

#include "query/coarser_policy.h"
#include "query/publication.h"

namespace reckoner::query {

struct ResolvedPolicy {
    plan::Filter filter;
    std::optional<CoarserFilter> coarser;
};

/// What each user's row policy comes to on each version of a report, so that a long list of units is read
/// once. It holds no rows or counts. Thread-safe.
class ResolvedPolicies {
public:
    using PrincipalPtr = std::shared_ptr<const identity::Principal>;
    using PolicyPtr = std::shared_ptr<const ResolvedPolicy>;

    [[nodiscard]] PolicyPtr find(const PrincipalPtr& principal, const ServedReport& served) const;
    /// Keeps the policy, less the tests that every row passes, and its coarser form. That may take a scan.
    PolicyPtr add(const PrincipalPtr& principal, const ServedReport& served, plan::Filter policy,
                  const accelerate::RunContext& context);

private:
    struct Key {
        const identity::Principal* principal;
        /// One report on one version of its data, in a preview too.
        const accelerate::Inputs* inputs;
        bool hasSnapshot;

        bool operator==(const Key&) const = default;
    };
    struct KeyHash {
        size_t operator()(const Key& key) const {
            return std::hash<const void*>()(key.principal) ^ (31 * std::hash<const void*>()(key.inputs));
        }
    };
    struct Entry {
        /// Once either is gone, another may have its address.
        std::weak_ptr<const void> principal;
        std::weak_ptr<const void> inputs;
        PolicyPtr policy;
    };

    static Key keyOf(const PrincipalPtr& principal, const ServedReport& served) {
        return {.principal = principal.get(),
                .inputs = served.inputs.get(),
                .hasSnapshot = served.snapshot != nullptr};
    }

    mutable std::mutex mutex_;
    std::unordered_map<Key, Entry, KeyHash> entries_;
    size_t values_ = 0;
};

}  // namespace reckoner::query
