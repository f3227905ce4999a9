#pragma once

#include "catalog/resources.h"

namespace reckoner::catalog {

/// The datasets that a `metadata` resource's two queries describe. They are read as the same datasets in
/// YAML would be, and located at the query that gave them.
ResourceFile datasetsFromRows(const MetadataSpec& metadata, const source::TextResult& datasets,
                              const source::TextResult& fields);

/// A dataset from metadata, with whatever a dataset of the same name in the project's files adds to it.
Resource withAdditions(Resource dataset, const Resource& additions);

}  // namespace reckoner::catalog
