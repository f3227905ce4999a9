#pragma once

#include <set>

#include "catalog/resources.h"

// An `access` is only as strict as what it reads: computed columns, joins, functions and datasets' fields.
// Where an edit of those is not in force, it may be a tightening, so users get no rows.

namespace reckoner::project {

/// Whether `written` gives a computed column that its `access` reads another meaning than `inForce` does.
bool redefinesWhatAccessReads(const catalog::Resource& written, const catalog::Resource& inForce);

/// Finds the resources whose `access` would mean something else if the files' side of conflicts were in
/// force.
class Undermined {
public:
    /// `inConflict` is the files' side. It is cheap while neither argument changes.
    const std::set<catalog::ResourceKey>& among(const std::vector<catalog::ResourcePtr>& inForce,
                                                const catalog::Resources& inConflict);

private:
    std::vector<catalog::ResourcePtr> inForce_;
    catalog::Resources inConflict_;
    std::set<catalog::ResourceKey> found_;
};

}  // namespace reckoner::project
