#pragma once

#include "format/writer.h"

namespace reckoner::format {

// What `makeWriter` chooses from. The ids of the columns are distinct.
std::unique_ptr<Writer> makeCsvWriter(const std::vector<Column>& columns, TimeZone zone, ByteSink sink);
std::unique_ptr<Writer> makeXlsxWriter(const std::vector<Column>& columns, TimeZone zone, ByteSink sink);
std::unique_ptr<Writer> makeParquetWriter(const std::vector<Column>& columns, TimeZone zone, ByteSink sink);
std::unique_ptr<Writer> makeJsonLinesWriter(const std::vector<Column>& columns, TimeZone zone, ByteSink sink);
std::unique_ptr<Writer> makeArrowWriter(const std::vector<Column>& columns, TimeZone zone, ByteSink sink);

}  // namespace reckoner::format
