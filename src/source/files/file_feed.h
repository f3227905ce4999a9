#pragma once

#include "source/feed.h"
#include "source/files/storage.h"

namespace reckoner::source {

/// Files of any format, wherever they are kept. Touches none until it is used.
std::unique_ptr<Feed> openFileFeed(FileSpec spec, FeedContext context, std::shared_ptr<Storage> storage);

}  // namespace reckoner::source
