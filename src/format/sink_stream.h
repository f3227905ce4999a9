#pragma once

#include <arrow/io/interfaces.h>

#include "format/writer.h"

namespace reckoner::format {

/// Gives what Arrow or Parquet writes to a sink.
class SinkStream : public arrow::io::OutputStream {
public:
    explicit SinkStream(ByteSink sink) : sink_(std::move(sink)) {}

    using OutputStream::Write;
    arrow::Status Write(const void* data, int64_t size) override {
        sink_({static_cast<const char*>(data), static_cast<size_t>(size)});
        position_ += size;
        return arrow::Status::OK();
    }

    [[nodiscard]] arrow::Result<int64_t> Tell() const override { return position_; }
    arrow::Status Close() override { return arrow::Status::OK(); }
    [[nodiscard]] bool closed() const override { return false; }

private:
    ByteSink sink_;
    int64_t position_ = 0;
};

}  // namespace reckoner::format
