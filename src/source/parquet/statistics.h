#pragma once

#include "base/type.h"
#include "source/files/bounds.h"

namespace parquet {
class FileMetaData;
}

namespace reckoner::source {

/// What a footer's statistics prove about a leaf column that the engine reads as `type`, if anything.
std::optional<Bounds> boundsInFooter(const parquet::FileMetaData& footer, int leaf, const Type& type);

}  // namespace reckoner::source
