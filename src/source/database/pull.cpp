#include "source/database/pull.h"

#include "base/cancellation.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/text.h"
#include "format/writer.h"
#include "source/database/pulled_column.h"

namespace reckoner::source::db {
namespace {

constexpr size_t rowsPerBatch = 2048;
constexpr size_t bytesPerBatch = 1 << 20;

class PieceWriter {
public:
    PieceWriter(const Pull& pull, const std::vector<Column>& columns, const StateFolder& folder)
        : pull_(pull), folder_(folder), columns_(columns.begin(), columns.end()) {
        batch_.columns.resize(columns_.size());
        for (size_t i = 0; i < columns_.size(); ++i) {
            stored_.push_back({.id = std::format("c{}", i), .type = columns_[i].storedType()});
        }
    }

    void add(const Row& row) {
        if (pieceRows_ == rowsPerPiece || pieceBytes_ >= bytesPerPiece) {
            endPiece();
        } else if (batch_.rows == rowsPerBatch || batchBytes_ >= bytesPerBatch) {
            endBatch();
        }
        size_t bytes = 0;
        for (size_t i = 0; i < row.size(); ++i) {
            if (!columns_[i].add(row[i])) {
                throw Error(Fault::InvalidData,
                            "{}, row {}: the value in column {} is not a {} that can be held", pull_.name,
                            groupedDigits(earlierRows_ + pieceRows_ + 1), quote(columns_[i].declared().name),
                            kindName(columns_[i].declared().kind));
            }
            bytes += row[i] ? row[i]->size() + 1 : 1;
        }
        ++batch_.rows;
        ++pieceRows_;
        batchBytes_ += bytes;
        pieceBytes_ += bytes;
    }

    std::vector<DataFile> finish(Moment asOf) && {
        endPiece();
        std::vector<StoredColumn> columns;
        for (const auto& [pulled, stored] : std::views::zip(columns_, stored_)) {
            columns.push_back(pulled.settled(stored.id));
            warnAbout(pulled);
        }
        makeNamesDistinct(columns);
        for (DataFile& piece : pieces_) {
            piece.columns = columns;
            piece.stamp.modified = piece.stamp.changed = asOf.time_since_epoch().count();
        }
        return std::move(pieces_);
    }

private:
    void endBatch() {
        if (!writer_) {
            writer_ = format::makeWriter(format::Format::Parquet, stored_, TimeZone(),
                                         [this](std::string_view bytes) { content_ += bytes; });
        }
        for (size_t i = 0; i < columns_.size(); ++i) {
            columns_[i].moveInto(batch_.columns[i]);
        }
        writer_->write(batch_);
        batch_.rows = batchBytes_ = 0;
    }

    void endPiece() {
        endBatch();
        std::exchange(writer_, nullptr)->finish();
        const std::string key = pieceKey();
        const fs::path path = folder_.stagedPath(key);
        // A file that is written again would no longer be intact for the tables that read it.
        if (!stampOf(path) || MappedFile(path).bytes() != content_) {
            writeFileAtomically(path, content_);
        }
        const std::string start = std::format(" from row {} on", groupedDigits(earlierRows_ + 1));
        pieces_.push_back({.name = pull_.name + (pieces_.empty() ? "" : start),
                           .stamp = {.bytes = content_.size()},
                           .key = key,
                           .rows = pieceRows_,
                           .enginePath = path,
                           .engineStamp = stampOf(path).value_or(Stamp()),
                           .staged = true});
        earlierRows_ += std::exchange(pieceRows_, 0);
        pieceBytes_ = 0;
        content_.clear();
    }

    [[nodiscard]] std::string pieceKey() const {
        Fingerprint key;
        key.add(pieces_.size()).add(content_.size()).add(hashBytes(content_));
        for (const PulledColumn& column : columns_) {
            const Column& declared = column.declared();
            key.add(std::format("{} {} {} {}", kindName(declared.kind), declared.isArray, declared.precision,
                                declared.scale));
            key.add(declared.name);
        }
        return key.hex();
    }

    void warnAbout(const PulledColumn& column) const {
        const std::string& name = column.declared().name;
        if (column.invalidDates() > 0) {
            logEvent(LogLevel::Warning, "invalid_dates_read_as_null",
                     {{"source", pull_.account.name},
                      {"from", pull_.name},
                      {"column", name},
                      {"count", column.invalidDates()}});
        }
        if (column.staysText()) {
            logEvent(LogLevel::Warning, "column_read_as_text",
                     {{"source", pull_.account.name}, {"from", pull_.name}, {"column", name}});
        }
    }

    const Pull& pull_;
    const StateFolder& folder_;
    std::vector<PulledColumn> columns_;
    std::vector<format::Column> stored_;
    std::vector<DataFile> pieces_;
    size_t earlierRows_ = 0;

    // The piece that is being made. It is named after its content, so it stays in memory until it is whole.
    std::string content_;
    std::unique_ptr<format::Writer> writer_;
    size_t pieceRows_ = 0;
    size_t pieceBytes_ = 0;
    Batch batch_;
    size_t batchBytes_ = 0;
};

}  // namespace

std::vector<DataFile> pullPieces(const Pull& pull, const StateFolder& folder, const std::stop_token& stop) {
    const Moment started = std::chrono::system_clock::now();
    const auto session = pull.driver.connect(pull.account, stop);
    PieceWriter writer(pull, session->start(pull.sql), folder);
    while (const Row* row = session->next()) {
        throwIfStopped(stop);
        writer.add(*row);
    }
    return std::move(writer).finish(started);
}

}  // namespace reckoner::source::db
