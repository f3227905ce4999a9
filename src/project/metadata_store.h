#pragma once

#include "catalog/resources.h"
#include "project/follower.h"

namespace reckoner::project {

/// Reads a `metadata` resource's rows from its database. They are also kept in `file`, so that a server
/// can start while the database is down.
Follower<catalog::ResourceFile>::Steps metadataSteps(const catalog::MetadataSpec& spec,
                                                     source::Source& database, const fs::path& file);

}  // namespace reckoner::project
