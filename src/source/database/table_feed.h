#pragma once

#include "source/database/pull.h"

namespace reckoner::source::db {

/// Each `load` pulls all rows. Pieces whose rows are as they were keep their files and fingerprints.
std::unique_ptr<Feed> openTableFeed(Pull pull, std::vector<ColumnSpec> declared, const FeedContext& context);

}  // namespace reckoner::source::db
