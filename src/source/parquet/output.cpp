#include "source/parquet/output.h"

#include <arrow/io/interfaces.h>

namespace reckoner::source {
namespace {

/// Writes through AtomicFile, so that a full disk is not mistaken for a fault in the data.
class DraftStream final : public arrow::io::OutputStream {
public:
    explicit DraftStream(AtomicFile& file) : file_(file) {}

    arrow::Status Write(const void* data, int64_t size) override {
        file_.write({static_cast<const char*>(data), static_cast<size_t>(size)});
        position_ += size;
        return arrow::Status::OK();
    }
    [[nodiscard]] arrow::Result<int64_t> Tell() const override { return position_; }
    arrow::Status Close() override { return arrow::Status::OK(); }
    [[nodiscard]] bool closed() const override { return false; }

private:
    AtomicFile& file_;
    int64_t position_ = 0;
};

}  // namespace

ParquetOutput::ParquetOutput(const fs::path& path, const parquet::schema::NodeVector& columns,
                             parquet::WriterProperties::Builder properties)
    : file_(path) {
    using parquet::schema::GroupNode;
    const auto root = GroupNode::Make("schema", parquet::Repetition::REQUIRED, columns);
    properties.compression(parquet::Compression::SNAPPY)->disable_write_page_index();
    writer_ = parquet::ParquetFileWriter::Open(std::make_shared<DraftStream>(file_),
                                               std::static_pointer_cast<GroupNode>(root), properties.build());
}

void ParquetOutput::commit() {
    writer_->Close();
    file_.commit();
}

}  // namespace reckoner::source
