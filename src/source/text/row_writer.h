#pragma once

#include <future>

#include "source/files/reader.h"

namespace reckoner::source {

class ParquetOutput;

/// As many as a spreadsheet can have.
constexpr size_t mostColumns = 16'384;

/// Takes rows of text, profiles their columns, and writes them to the job's staged file.
class RowWriter {
public:
    /// The file has room for `room` columns, or for those that are known when its first rows are written.
    RowWriter(const ReadJob& job, FileFormat format, size_t room);
    ~RowWriter();

    /// Returns its index. Earlier rows have null there. A column with no name and no values is dropped.
    size_t addColumn(std::string name);
    [[nodiscard]] size_t columnCount() const { return file_.columns.size(); }

    void beginRow(uint64_t line);
    /// At most once for a column in a row; the rest are null. So are the spec's `nullValues`.
    void set(size_t column, std::string_view text, Origin origin);
    /// Notes an item of the list that is about to be set.
    void noteItem(size_t column, std::string_view text, Origin origin);
    void endRow();

    /// Throws Fault::InvalidData, naming the file and line.
    [[noreturn]] void fail(uint64_t line, std::string_view cause) const;

    /// Gives nothing if a column came too late to have room. Then read the file again, with more.
    std::optional<DataFile> finish();

private:
    struct ColumnBuffer {
        std::string bytes;
        std::vector<uint32_t> lengths;
        /// 1 for each row that has a value, up to the last such row.
        std::vector<int16_t> present;
    };
    struct RowGroup {
        std::vector<int64_t> lines;
        std::vector<ColumnBuffer> columns;
        size_t bytes = 0;
    };

    void flush();
    void openOutput();
    void write(RowGroup& group);

    const ReadJob& job_;
    DataFile file_;
    size_t room_;
    std::unique_ptr<ParquetOutput> output_;
    /// One is filled while another thread writes the other.
    RowGroup filling_;
    RowGroup writing_;
    std::future<void> written_;
};

}  // namespace reckoner::source
