#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/batch.h"
#include "base/time.h"

namespace reckoner::format {

enum class Format { Csv, Xlsx, Parquet, JsonLines, Arrow };

struct FormatFacts {
    Format format;
    /// As users write it, and the extension of its files.
    std::string_view name;
    std::string_view contentType;
};

std::span<const FormatFacts> formats();
/// Ignores case. Throws Fault::InvalidRequest, listing the formats, for any other name.
const FormatFacts& formatNamed(std::string_view name);

struct Column {
    /// Names the column for programs: in JSON Lines, Parquet and Arrow.
    std::string id;
    /// Names it for people: in CSV, xlsx and tables.
    std::string label;
    Type type;
};

/// Takes a file's bytes in order. It may block, and may throw to stop the writer.
using ByteSink = std::function<void(std::string_view)>;

/// Streams rows to a sink in bounded memory. Destroyed before `finish`, it writes nothing more.
class Writer {
public:
    virtual ~Writer() = default;
    virtual void write(const Batch& batch) = 0;
    virtual void finish() = 0;
};

std::unique_ptr<Writer> makeWriter(Format format, std::vector<Column> columns, TimeZone zone, ByteSink sink);

/// Columns aligned for a terminal.
std::unique_ptr<Writer> makeTableWriter(std::vector<Column> columns, TimeZone zone, ByteSink sink);

}  // namespace reckoner::format
