#include "source/text/row_writer.h"

#include <parquet/column_writer.h>

#include "source/parquet/leaves.h"
#include "source/parquet/output.h"

namespace reckoner::source {
namespace {

constexpr size_t rowsPerGroup = 122'880;
constexpr size_t bytesPerGroup = 24 << 20;

std::string stagedName(size_t column) {
    return std::format("c{}", column);
}

}  // namespace

RowWriter::RowWriter(const ReadJob& job, FileFormat format, size_t room)
    : job_(job),
      file_{.name = job.name, .format = format, .enginePath = job.stagedPath, .staged = true},
      room_(room) {}

RowWriter::~RowWriter() = default;

size_t RowWriter::addColumn(std::string name) {
    const size_t index = columnCount();
    if (index == mostColumns) {
        fail(0, std::format("there are more columns than the limit of {}", groupedDigits(mostColumns)));
    }
    file_.columns.push_back({.name = std::move(name),
                             .holding = Holding::Text,
                             .sql = stagedName(index),
                             .engineType = "VARCHAR",
                             .profile = Profile()});
    filling_.columns.resize(columnCount());
    return index;
}

void RowWriter::beginRow(uint64_t line) {
    filling_.lines.push_back(static_cast<int64_t>(line));
}

void RowWriter::set(size_t column, std::string_view text, Origin origin) {
    if (std::ranges::contains(job_.spec.nullValues, text)) {
        return;
    }
    ColumnBuffer& buffer = filling_.columns[column];
    const size_t start = buffer.bytes.size();
    buffer.bytes += text;
    if (origin == Origin::Number && job_.spec.decimalMark == ',') {
        // The column may also hold numbers that were typed as text, and all must be spelled alike.
        std::ranges::replace(std::span(buffer.bytes).subspan(start), '.', ',');
    }
    buffer.lengths.push_back(static_cast<uint32_t>(text.size()));
    buffer.present.resize(filling_.lines.size() - 1);
    buffer.present.push_back(1);
    filling_.bytes += text.size() + sizeof(uint32_t);
    file_.columns[column].profile->add(std::string_view(buffer.bytes).substr(start), origin,
                                       filling_.lines.back());
}

void RowWriter::noteItem(size_t column, std::string_view text, Origin origin) {
    file_.columns[column].profile->addItem(text, origin, filling_.lines.back());
}

void RowWriter::endRow() {
    ++file_.rows;
    const size_t rows = filling_.lines.size();
    if (rows == rowsPerGroup || filling_.bytes + (rows * columnCount() * sizeof(int16_t)) > bytesPerGroup) {
        flush();
    }
}

void RowWriter::fail(uint64_t line, std::string_view cause) const {
    throw Error(Fault::InvalidData, "{}: {}", file_.place(line), cause);
}

void RowWriter::openOutput() {
    using parquet::schema::PrimitiveNode;
    room_ = std::max(room_, columnCount());
    const std::string line(lineColumn);
    parquet::schema::NodeVector nodes{
        PrimitiveNode::Make(line, parquet::Repetition::REQUIRED, parquet::Type::INT64)};
    for (size_t column = 0; column < room_; ++column) {
        nodes.push_back(PrimitiveNode::Make(stagedName(column), parquet::Repetition::OPTIONAL,
                                            parquet::LogicalType::String(), parquet::Type::BYTE_ARRAY));
    }
    parquet::WriterProperties::Builder properties;
    properties.disable_statistics()->dictionary_pagesize_limit(64 << 10);
    properties.disable_dictionary(line)->encoding(line, parquet::Encoding::DELTA_BINARY_PACKED);
    output_ = std::make_unique<ParquetOutput>(job_.stagedPath, nodes, properties);
}

void RowWriter::flush() {
    if (!output_) {
        openOutput();
    }
    if (written_.valid()) {
        written_.get();
    }
    writing_ = std::exchange(filling_, {.columns = std::vector<ColumnBuffer>(columnCount())});
    if (columnCount() <= room_ && !writing_.lines.empty()) {
        written_ = std::async(std::launch::async, [this] { write(writing_); });
    }
}

void RowWriter::write(RowGroup& group) {
    parquet::RowGroupWriter& writer = output_->appendRowGroup();
    const auto rows = std::ssize(group.lines);
    static_cast<parquet::Int64Writer*>(writer.NextColumn())
        ->WriteBatch(rows, nullptr, nullptr, group.lines.data());
    group.columns.resize(room_);
    std::vector<parquet::ByteArray> values;
    for (ColumnBuffer& column : group.columns) {
        values.clear();
        const char* next = column.bytes.data();
        for (const uint32_t length : column.lengths) {
            values.push_back(byteArrayOf({std::exchange(next, next + length), length}));
        }
        column.present.resize(group.lines.size());
        static_cast<parquet::ByteArrayWriter*>(writer.NextColumn())
            ->WriteBatch(rows, column.present.data(), nullptr, values.data());
    }
}

std::optional<DataFile> RowWriter::finish() {
    flush();
    if (written_.valid()) {
        written_.get();
    }
    if (columnCount() > room_) {
        return std::nullopt;
    }
    output_->commit();
    std::set<std::string> unused;
    for (const StoredColumn& column : file_.columns) {
        if (column.name.empty() && column.profile->isEmpty()) {
            unused.insert(column.sql);
        }
    }
    makeNamesDistinct(file_.columns);
    std::erase_if(file_.columns, [&](const StoredColumn& column) { return unused.contains(column.sql); });
    return std::move(file_);
}

}  // namespace reckoner::source
