#include "source/files/file_table.h"

#include <format>

#include "base/hash.h"
#include "base/text.h"
#include "duck/quote.h"

namespace reckoner::source {
namespace {

/// DuckDB's name for the position of a row's file in the list that is being read.
constexpr std::string_view fileIndex = "file_index";

/// Files that one `read_parquet` can scan.
struct ScanGroup {
    size_t layout = 0;
    std::vector<const DataFile*> files;
};

/// The value of a stored column across a group. Only a folder's value can differ from file to file.
std::string storedSql(const ScanGroup& group, size_t position) {
    const auto sqlIn = [&](const DataFile* file) -> const std::string& {
        return file->columns[position].sql;
    };
    const std::string& first = sqlIn(group.files.front());
    if (std::ranges::all_of(group.files, [&](const DataFile* file) { return sqlIn(file) == first; })) {
        return first;
    }
    const auto values = group.files | std::views::transform(sqlIn) | std::ranges::to<std::vector>();
    return std::format("[{}][CAST(files.{} AS BIGINT) + 1]", join(values, ", "), fileIndex);
}

bool hidesFileIndex(const DataFile& file) {
    return std::ranges::any_of(file.columns, [](const StoredColumn& column) {
        return equalIgnoringAsciiCase(column.name, fileIndex);
    });
}

class FileTable final : public Table {
public:
    FileTable(std::vector<DataFile> files, Schema schema, std::string_view specKey,
              std::shared_ptr<const void> lease, std::shared_ptr<const Storage> storage)
        : files_(std::move(files)),
          schema_(std::move(schema)),
          lease_(std::move(lease)),
          storage_(std::move(storage)) {
        Fingerprint fingerprint;
        fingerprint.add(specKey);
        for (const DataFile& file : files_) {
            pieces_.push_back(
                {.name = file.name, .fingerprint = file.key, .bytes = file.stamp.bytes, .rows = file.rows});
            fingerprint.add(file.key);
            asOf_ = std::max(asOf_, file.stamp.written());
        }
        fingerprint_ = fingerprint.hex();
        asOf_ = std::min(asOf_, std::chrono::system_clock::now());  // a remote clock may run ahead
    }

    [[nodiscard]] const std::vector<duck::ResultColumn>& columns() const override { return schema_.columns; }
    [[nodiscard]] const std::vector<Piece>& pieces() const override { return pieces_; }
    [[nodiscard]] const std::string& fingerprint() const override { return fingerprint_; }
    [[nodiscard]] Moment asOf() const override { return asOf_; }
    [[nodiscard]] bool isIntact() const override { return std::ranges::all_of(files_, &DataFile::isIntact); }

    [[nodiscard]] std::string scanSql(std::span<const size_t> columns,
                                      std::span<const size_t> pieces) const override {
        std::vector<std::string> scans;
        for (const ScanGroup& group : groupsOf(pieces)) {
            scans.push_back(std::format("SELECT {} FROM {} AS files", selectList(columns, &group),
                                        readParquetSql(group.files)));
        }
        return scans.empty() ? std::format("SELECT {} WHERE false", selectList(columns, nullptr))
                             : join(scans, " UNION ALL ");
    }

    [[nodiscard]] std::vector<std::string> engineFiles() const override {
        std::vector<std::string> paths;
        for (const DataFile& file : files_) {
            paths.push_back(file.enginePath);
            // DuckDB asks for leave to read a pattern as well as what it matches.
            if (std::string pattern = enginePattern(file.enginePath); pattern != file.enginePath) {
                paths.push_back(std::move(pattern));
            }
        }
        return paths;
    }

    [[nodiscard]] Pin fetch(std::span<const size_t> pieces, const std::stop_token& stop) const override {
        std::vector<ListedFile> mirrored;
        for (const size_t piece : pieces) {
            if (files_.at(piece).mirrored) {
                mirrored.push_back(files_[piece].listed());
            }
        }
        return mirrored.empty() ? nullptr : storage_->fetch(mirrored, stop);
    }

    [[nodiscard]] uint64_t bytesPerFetch() const override {
        return std::ranges::any_of(files_, &DataFile::mirrored) ? storage_->bytesPerFetch() : UINT64_MAX;
    }

    [[nodiscard]] bool mayMatch(size_t piece, size_t column, const Condition& condition) const override {
        const Bounds* bounds = boundsOf(piece, column);
        return files_[piece].rows > 0 && (bounds == nullptr || bounds->mayMatch(condition));
    }

    [[nodiscard]] std::optional<NumberRange> rangeOf(size_t piece, size_t column) const override {
        const Bounds* bounds = boundsOf(piece, column);
        if (bounds == nullptr || !bounds->numbers) {
            return std::nullopt;
        }
        return NumberRange{.low = bounds->numbers->low, .high = bounds->numbers->high};
    }

private:
    /// Bounds are kept by expression, so those of stored values are never taken for those of converted ones.
    [[nodiscard]] const Bounds* boundsOf(size_t piece, size_t column) const {
        static const Bounds onlyNulls;
        const DataFile& file = files_.at(piece);
        const auto& source = schema_.sources[schema_.layoutOfFile[piece]].at(column);
        return source ? file.boundsOf(source->conversion.value(file.columns[source->position].sql))
                      : &onlyNulls;
    }

    [[nodiscard]] std::vector<ScanGroup> groupsOf(std::span<const size_t> pieces) const {
        std::vector<ScanGroup> groups;
        std::map<size_t, size_t> groupOfLayout;
        for (const size_t piece : pieces) {
            const size_t layout = schema_.layoutOfFile.at(piece);
            const size_t group = groupOfLayout.try_emplace(layout, groups.size()).first->second;
            if (group == groups.size() || hidesFileIndex(files_[piece])) {
                groups.push_back({.layout = layout, .files = {&files_[piece]}});
            } else {
                groups[group].files.push_back(&files_[piece]);
            }
        }
        return groups;
    }

    [[nodiscard]] std::string selectList(std::span<const size_t> columns, const ScanGroup* group) const {
        std::vector<std::string> items;
        for (const size_t index : columns) {
            const duck::ResultColumn& column = schema_.columns.at(index);
            std::string value = castSql("NULL", column.engineType);
            if (group != nullptr) {
                if (const auto& source = schema_.sources[group->layout][index]) {
                    value = source->conversion.value(storedSql(*group, source->position));
                }
            }
            items.push_back(std::format("{} AS {}", value, duck::identifier(column.name)));
        }
        return join(items, ", ");
    }

    std::vector<DataFile> files_;
    Schema schema_;
    std::shared_ptr<const void> lease_;
    std::shared_ptr<const Storage> storage_;
    std::vector<Piece> pieces_;
    std::string fingerprint_;
    Moment asOf_;
};

}  // namespace

TablePtr makeFileTable(std::vector<DataFile> files, Schema schema, std::string_view specKey,
                       std::shared_ptr<const void> lease, std::shared_ptr<const Storage> storage) {
    return std::make_shared<const FileTable>(std::move(files), std::move(schema), specKey, std::move(lease),
                                             std::move(storage));
}

}  // namespace reckoner::source
