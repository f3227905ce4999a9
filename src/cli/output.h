#pragma once

#include "base/files.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "format/writer.h"

namespace reckoner::cli {

/// Where a command's result goes, and in what format.
class Output {
public:
    /// Refuses an unknown format, and a binary one for a terminal.
    explicit Output(const OutputOptions& options);

    [[nodiscard]] bool isJson() const { return format_ == "json"; }
    [[nodiscard]] bool isTable() const { return format_ == "table"; }

    /// For `json`, the writer gives `{"headers", "rows", "totalRows"}`; `headersJson` may replace the headers
    /// that the columns alone would give.
    std::unique_ptr<format::Writer> makeWriter(std::vector<format::Column> columns, const TimeZone& zone,
                                               std::string headersJson = "");
    void write(std::string_view bytes);
    /// Until this is called, a file does not appear.
    void finish();

private:
    std::string format_;
    std::optional<AtomicFile> file_;
    /// Standard output, or a device or pipe named as the file.
    Descriptor stream_;
    std::optional<ProgressBar> progress_;
    uint64_t written_ = 0;
};

}  // namespace reckoner::cli
