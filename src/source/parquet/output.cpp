#include "source/parquet/output.h"

#include "format/sink_stream.h"

namespace reckoner::source {

ParquetOutput::ParquetOutput(const fs::path& path, const parquet::schema::NodeVector& columns,
                             parquet::WriterProperties::Builder properties)
    : file_(path) {
    using parquet::schema::GroupNode;
    const auto root = GroupNode::Make("schema", parquet::Repetition::REQUIRED, columns);
    properties.compression(parquet::Compression::SNAPPY)->disable_write_page_index();
    // Through AtomicFile, so that a full disk is not mistaken for a fault in the data.
    const auto stream =
        std::make_shared<format::SinkStream>([this](std::string_view bytes) { file_.write(bytes); });
    writer_ = parquet::ParquetFileWriter::Open(stream, std::static_pointer_cast<GroupNode>(root),
                                               properties.build());
}

void ParquetOutput::commit() {
    writer_->Close();
    file_.commit();
}

}  // namespace reckoner::source
