#pragma once

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "format/writer.h"

namespace reckoner::format {

void throwIfFailed(const arrow::Status& status);

template <typename T>
T valueOrThrow(arrow::Result<T> result) {
    throwIfFailed(result.status());
    return std::move(result).ValueUnsafe();
}

/// Gathers rows as Arrow arrays.
class ArrowRows {
public:
    ArrowRows(std::vector<Column> columns, const TimeZone& zone);
    ~ArrowRows();

    [[nodiscard]] const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }
    /// Roughly what the gathered rows take in memory.
    [[nodiscard]] size_t bytes() const { return bytes_; }

    void add(const Batch& batch);
    /// The rows added since the last call.
    std::shared_ptr<arrow::RecordBatch> take();

private:
    std::vector<Column> columns_;
    std::shared_ptr<arrow::Schema> schema_;
    std::vector<std::unique_ptr<arrow::ArrayBuilder>> builders_;
    int64_t rows_ = 0;
    size_t bytes_ = 0;
};

}  // namespace reckoner::format
