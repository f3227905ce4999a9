#pragma once

#include "catalog/map_reader.h"
#include "catalog/resources.h"

// Each reads the keys that are particular to one kind of resource.

namespace reckoner::catalog {

SourceSpec readSource(MapReader& keys);
MetadataSpec readMetadata(MapReader& keys);
DatasetSpec readDataset(MapReader& keys);
ReportSpec readReport(MapReader& keys);

}  // namespace reckoner::catalog
