#pragma once

#include "source/files/schema.h"
#include "source/table.h"

namespace reckoner::source {

/// `specKey` is a fingerprint of how the files were read. The table keeps `lease` for as long as it lives.
/// Only mirrored files need their `storage`.
TablePtr makeFileTable(std::vector<DataFile> files, Schema schema, std::string_view specKey,
                       std::shared_ptr<const void> lease, std::shared_ptr<const Storage> storage = nullptr);

}  // namespace reckoner::source
