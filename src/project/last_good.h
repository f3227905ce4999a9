#pragma once

#include <set>

#include "catalog/resources.h"

namespace reckoner::project {

/// Remembers the last version of each resource that worked, so that a bad edit leaves it serving.
class LastGood {
public:
    void remember(const catalog::ResourcePtr& resource);
    /// Null if none has worked.
    [[nodiscard]] catalog::ResourcePtr find(const catalog::ResourceKey& key) const;
    /// Those from a file that can no longer be read whole.
    [[nodiscard]] std::vector<catalog::ResourcePtr> fromFile(const std::string& file) const;

    /// Steps the failing resources in `chosen` back towards what worked, or failing that, what they rest on.
    /// `written` is where `chosen` started, and `failedAsWritten` those of it that failed at any step.
    /// False if there is nowhere left to go.
    bool retreat(catalog::Resources& chosen, const std::set<catalog::ResourceKey>& failing,
                 const catalog::Resources& written, std::set<catalog::ResourceKey>& failedAsWritten);

    /// Forgets what has not been written for a while: an editor may remove a file before it saves it.
    void forgetAllBut(const catalog::Resources& written);

private:
    struct Memory {
        catalog::ResourcePtr resource;
        /// The same, under the row policy that `policyFrom` has.
        catalog::ResourcePtr withNewPolicy;
        catalog::ResourcePtr policyFrom;
        std::chrono::steady_clock::time_point lastWritten;
    };

    bool stepBack(catalog::ResourcePtr& chosen, const catalog::ResourcePtr& written, bool mayDropPolicy);

    std::map<catalog::ResourceKey, Memory> memories_;
};

}  // namespace reckoner::project
