#pragma once

#include "catalog/resources.h"
#include "identity/principal.h"

namespace reckoner::project {

/// A document names a dataset or model that does not exist, or that the editor is not granted. It is the same
/// for both.
struct UnknownName : Error {
    explicit UnknownName(catalog::Diagnostic found)
        : Error(Fault::InvalidRequest, "{}", found.text()), problem(std::move(found)) {}

    catalog::Diagnostic problem;
};

/// Whether editors may have anything to do with resources of this kind.
bool isForEditors(catalog::ResourceKind kind);

/// Throws UnknownName, or Fault::Forbidden with the reason, unless this user may put `after` in force in
/// place of `before`, or preview it. `before` is null for a new resource, and `after` for one that is
/// archived. `directoryDatasets` are Settings::directoryDatasets, and `outOfForce` Resolution::outOfForce.
void requireMayChange(const identity::Principal& principal, const catalog::Resource* before,
                      const catalog::Resource* after, const catalog::Resources& inForce,
                      std::span<const std::string> directoryDatasets,
                      std::span<const catalog::ResourcePtr> outOfForce);

/// Whether this user may read a resource's documents: its versions and its draft.
bool mayReadDocuments(const identity::Principal& principal, const catalog::Resource& resource,
                      const catalog::Resources& inForce);

}  // namespace reckoner::project
