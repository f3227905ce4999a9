#include <arrow/io/interfaces.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/writer.h>

#include "format/arrow_arrays.h"
#include "format/export_writers.h"
#include "format/output.h"
#include "format/sink_stream.h"

namespace reckoner::format {
namespace {

/// Holds what Arrow writes until its call returns. So the sink's exceptions never pass through Arrow, and
/// the footer that an abandoned Parquet writer adds in its destructor goes nowhere.
class PendingBytes final : public SinkStream {
public:
    explicit PendingBytes(ByteSink sink)
        : SinkStream([this](std::string_view bytes) { output_.pending().append(bytes); }),
          output_(std::move(sink)) {}

    Output& output() { return output_; }

private:
    Output output_;
};

/// What Parquet and Arrow share: rows are gathered, and encoded a record batch at a time.
class ColumnarWriter : public Writer {
public:
    ColumnarWriter(const std::vector<Column>& columns, TimeZone zone, ByteSink sink)
        : rows_(columns, zone), stream_(std::make_shared<PendingBytes>(std::move(sink))) {}

    void write(const Batch& batch) final {
        constexpr size_t recordBatchBytes = 1 << 20;
        rows_.add(batch);
        if (rows_.bytes() >= recordBatchBytes) {
            encodeGathered();
            stream_->output().passIfFull();
        }
    }

    void finish() final {
        if (rows_.bytes() > 0) {
            encodeGathered();
        }
        throwIfFailed(close());
        stream_->output().finish();
    }

protected:
    [[nodiscard]] const std::shared_ptr<arrow::Schema>& schema() const { return rows_.schema(); }
    [[nodiscard]] std::shared_ptr<arrow::io::OutputStream> stream() const { return stream_; }

private:
    virtual arrow::Status encode(const arrow::RecordBatch& records, size_t bytes) = 0;
    virtual arrow::Status close() = 0;

    void encodeGathered() {
        const size_t bytes = rows_.bytes();
        throwIfFailed(encode(*rows_.take(), bytes));
    }

    ArrowRows rows_;
    std::shared_ptr<PendingBytes> stream_;
};

class IpcWriter final : public ColumnarWriter {
public:
    using ColumnarWriter::ColumnarWriter;

private:
    arrow::Status encode(const arrow::RecordBatch& records, size_t /*bytes*/) override {
        return file_->WriteRecordBatch(records);
    }

    arrow::Status close() override { return file_->Close(); }

    std::shared_ptr<arrow::ipc::RecordBatchWriter> file_ =
        valueOrThrow(arrow::ipc::MakeStreamWriter(stream(), schema()));
};

class ParquetWriter final : public ColumnarWriter {
public:
    using ColumnarWriter::ColumnarWriter;

private:
    /// A row group stays in memory until it is whole.
    static constexpr size_t rowGroupBytes = 16 << 20;

    [[nodiscard]] std::unique_ptr<parquet::arrow::FileWriter> open() const {
        parquet::WriterProperties::Builder properties;
        // Arrow's default allocator holds on to tens of megabytes more.
        properties.memory_pool(arrow::system_memory_pool());
        properties.compression(arrow::Compression::SNAPPY)->enable_store_decimal_as_integer();
        // A page index would stay in memory until the end of the file, and each column's dictionary takes
        // many times its own size while it is built.
        properties.disable_write_page_index()->dictionary_pagesize_limit(128 << 10);
        // Only the stored Arrow schema can name the time zone.
        return valueOrThrow(parquet::arrow::FileWriter::Open(
            *schema(), arrow::system_memory_pool(), stream(), properties.build(),
            parquet::ArrowWriterProperties::Builder().store_schema()->build()));
    }

    arrow::Status encode(const arrow::RecordBatch& records, size_t bytes) override {
        if (groupBytes_ >= rowGroupBytes) {
            groupBytes_ = 0;
            ARROW_RETURN_NOT_OK(file_->NewBufferedRowGroup());
        }
        groupBytes_ += bytes;
        return file_->WriteRecordBatch(records);
    }

    arrow::Status close() override { return file_->Close(); }

    std::unique_ptr<parquet::arrow::FileWriter> file_ = open();
    size_t groupBytes_ = 0;
};

}  // namespace

std::unique_ptr<Writer> makeArrowWriter(const std::vector<Column>& columns, TimeZone zone, ByteSink sink) {
    return std::make_unique<IpcWriter>(columns, zone, std::move(sink));
}

std::unique_ptr<Writer> makeParquetWriter(const std::vector<Column>& columns, TimeZone zone, ByteSink sink) {
    return std::make_unique<ParquetWriter>(columns, zone, std::move(sink));
}

}  // namespace reckoner::format
