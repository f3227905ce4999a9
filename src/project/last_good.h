#pragma once

#include "catalog/resources.h"

namespace reckoner::project {

/// How long a resource may be missing before it counts as removed: an editor may remove a file to save it.
constexpr auto savingTime = std::chrono::seconds(2);

/// Remembers the last version of each resource that worked, so that a bad edit leaves it serving.
class LastGood {
public:
    void remember(const catalog::ResourcePtr& resource);
    /// Null if none has worked.
    [[nodiscard]] catalog::ResourcePtr find(const catalog::ResourceKey& key) const;
    [[nodiscard]] std::vector<catalog::ResourcePtr> missingFrom(const catalog::Resources& written) const;
    /// Those from a file that can no longer be read whole.
    [[nodiscard]] std::vector<catalog::ResourcePtr> fromFile(const std::string& file) const;

    /// What to try, in order, in place of a resource as it is written. A new row policy binds even when the
    /// rest of its edit is bad; if it cannot, no user gets rows, unless the policy is itself what is faulty
    /// and there is an earlier one. For the rest of `access`, both versions bind. See also undermined.h.
    std::vector<catalog::ResourcePtr> standInsFor(const catalog::ResourcePtr& written, bool policyIsFaulty);

    void forget(const catalog::ResourceKey& key) { memories_.erase(key); }
    /// Forgets what has not been written for `savingTime`.
    void forgetAllBut(const catalog::Resources& written);

private:
    struct Memory {
        catalog::ResourcePtr resource;
        /// The same under the policy of `policyFrom`, and under one that no row passes. Kept, so that they
        /// stay the same objects and are not compiled again.
        catalog::ResourcePtr policyFrom;
        catalog::ResourcePtr withNewPolicy;
        catalog::ResourcePtr closed;
        /// Whether `policyFrom` also changes what its `access` reads.
        bool isUndermined = false;
        std::chrono::steady_clock::time_point lastWritten;
    };

    std::map<catalog::ResourceKey, Memory> memories_;
};

}  // namespace reckoner::project
