#include "source/parquet/parquet_file.h"

#include <parquet/exception.h>
#include <parquet/metadata.h>

#include "base/time.h"
#include "duck/quote.h"
#include "source/parquet/leaves.h"
#include "source/parquet/statistics.h"
#include "source/text/input.h"

namespace reckoner::source {
namespace {

constexpr std::string_view parquetMagic = "PAR1";

enum class Values : uint8_t { Present, Absent };

/// What a file's leaf columns need before DuckDB reads them right.
class Survey {
public:
    Survey(parquet::ParquetFileReader& file, const ReadJob& job, Values values)
        : file_(file), metadata_(file.metadata()), job_(job), values_(values) {
        for (int leaf = 0; leaf < metadata_->num_columns(); ++leaf) {
            repairs_.push_back(repairFor(leaf));
        }
        for (int group = 0; group < metadata_->num_row_groups(); ++group) {
            misread_ |= hasForeignEncoding(*metadata_->RowGroup(group));
        }
    }

    [[nodiscard]] const std::vector<Repair>& repairs() const { return repairs_; }
    [[nodiscard]] bool hasBareText() const { return std::ranges::contains(repairs_, Repair::MarkAsText); }
    /// DuckDB can take all bare bytes for text, or none.
    [[nodiscard]] bool needsRewrite() const { return misread_ || (hasBareText() && hasBinary_); }
    /// Whether the footer alone would not have told.
    [[nodiscard]] bool neededValues() const { return neededValues_; }

private:
    template <typename Physical>
    bool allValues(int leaf, const auto& condition) {
        neededValues_ = true;
        if (values_ == Values::Absent) {
            return true;
        }
        return std::ranges::all_of(std::views::iota(0, metadata_->num_row_groups()), [&](int group) {
            return readLeaf<Physical>(*file_.RowGroup(group), leaf, job_.stop, [&](const auto& batch) {
                return std::ranges::all_of(batch.values, condition);
            });
        });
    }

    Repair repairFor(int leaf) {
        const parquet::ColumnDescriptor& column = *metadata_->schema()->Column(leaf);
        const parquet::Type::type physical = column.physical_type();
        if (physical == parquet::Type::INT96) {
            const auto isOrdinary = [](const parquet::Int96& moment) {
                return static_cast<int32_t>(moment.value[2]) >= 0 && nanosOf(moment) >= 0;
            };
            misread_ = misread_ || !metadata_->schema()->GetColumnRoot(leaf)->is_primitive() ||
                       column.max_repetition_level() > 0 || !allValues<parquet::Int96Type>(leaf, isOrdinary);
            return Repair::Int96ToInstant;
        }
        if (column.logical_type()->is_decimal() && column.type_precision() > 38) {
            misread_ = true;
            return Repair::DecimalToText;
        }
        if (physical == parquet::Type::BYTE_ARRAY && column.logical_type()->is_none() && isText(leaf)) {
            misread_ |= job_.spec.encoding.has_value();
            return Repair::MarkAsText;
        }
        hasBinary_ |=
            (physical == parquet::Type::BYTE_ARRAY || physical == parquet::Type::FIXED_LEN_BYTE_ARRAY) &&
            (column.logical_type()->is_none() || column.logical_type()->is_BSON());
        return Repair::None;
    }

    bool isText(int leaf) {
        return job_.spec.encoding ||
               allValues<parquet::ByteArrayType>(
                   leaf, [](const parquet::ByteArray& value) { return isUtf8(viewOf(value)); });
    }

    static bool hasForeignEncoding(const parquet::RowGroupMetaData& group) {
        return std::ranges::any_of(std::views::iota(0, group.num_columns()), [&](int leaf) {
            const auto chunk = group.ColumnChunk(leaf);
            const bool floating =
                chunk->type() == parquet::Type::FLOAT || chunk->type() == parquet::Type::DOUBLE;
            return chunk->compression() == parquet::Compression::LZ4_HADOOP ||
                   (!floating &&
                    std::ranges::contains(chunk->encodings(), parquet::Encoding::BYTE_STREAM_SPLIT));
        });
    }

    parquet::ParquetFileReader& file_;
    std::shared_ptr<parquet::FileMetaData> metadata_;
    const ReadJob& job_;
    Values values_;
    std::vector<Repair> repairs_;
    bool neededValues_ = false;
    bool misread_ = false;
    bool hasBinary_ = false;
};

std::unique_ptr<parquet::ParquetFileReader> openParquet(const PlainFile& plain, const ReadJob& job) {
    if (plain.head() == "PARE") {
        throw Error(Fault::InvalidData, "{} is encrypted Parquet, which is not supported", job.name);
    }
    if (!parquetMagic.starts_with(plain.head()) && !asciiLower(job.name).ends_with(".parquet")) {
        throw Error(Fault::InvalidData,
                    "{} is not a Parquet file; if it is CSV, JSON, JSON Lines, text or xlsx, set `format`",
                    job.name);
    }
    try {
        parquet::ReaderProperties properties;
        properties.enable_buffered_stream();
        return parquet::ParquetFileReader::OpenFile(plain.path(), false, properties);
    } catch (const parquet::ParquetException&) {
        throw Error(Fault::Unavailable, "{} has no readable Parquet footer", job.name);
    }
}

void findColumns(DataFile& file, const parquet::FileMetaData& footer, Examiner& examiner) {
    std::map<const parquet::schema::Node*, int> firstLeaves;
    for (int leaf = 0; leaf < footer.num_columns(); ++leaf) {
        firstLeaves.emplace(footer.schema()->GetColumnRoot(leaf), leaf);
    }
    for (const duck::ResultColumn& described : examiner.describe(file)) {
        const auto position = static_cast<int>(file.columns.size());
        const parquet::schema::Node& field = *footer.schema()->group_node()->field(position);
        StoredColumn column{.name = field.name(),
                            .sql = duck::identifier(described.name),
                            .engineType = described.engineType};
        if (field.logical_type()->is_null()) {
            column.engineType.clear();
        } else if (field.is_primitive() && !field.is_repeated() &&
                   static_cast<const parquet::schema::PrimitiveNode&>(field).physical_type() ==
                       parquet::Type::INT96) {
            column.holding = Holding::Int96;
            column.sql = std::format("make_timestamptz(epoch_us({}))", column.sql);
            column.engineType = "TIMESTAMP WITH TIME ZONE";
        }
        if (auto bounds = field.is_primitive()
                              ? boundsInFooter(footer, firstLeaves.at(&field), described.type)
                              : std::nullopt) {
            file.noteBounds(column.sql, std::move(*bounds));
        }
        file.columns.push_back(std::move(column));
    }
    makeNamesDistinct(file.columns);
}

/// The footer with its length and magic, which end the file. Empty if there is none.
std::string footerBytes(const EndReader& readEnd) {
    constexpr uint64_t usualSize = 32 << 10;
    constexpr uint64_t largestSize = 100 << 20;
    constexpr size_t trailer = sizeof(uint32_t) + parquetMagic.size();
    std::string end = readEnd(usualSize);
    if (end.size() < trailer || !end.ends_with(parquetMagic)) {
        return {};
    }
    uint32_t length = 0;
    std::memcpy(&length, &end[end.size() - trailer], sizeof length);
    const uint64_t size = length + trailer;
    if (size > end.size() && size <= largestSize) {
        end = readEnd(size);
    }
    return size <= end.size() ? end.substr(end.size() - size) : "";
}

}  // namespace

DataFile readParquetFile(const ReadJob& job, Examiner& examiner) {
    const PlainFile plain(job);
    const auto reader = openParquet(plain, job);
    DataFile file{.name = job.name, .rows = static_cast<uint64_t>(reader->metadata()->num_rows())};
    try {
        const Survey survey(*reader, job, Values::Present);
        const bool rewritten = survey.needsRewrite() || plain.path() != job.path;
        file.staged = rewritten || !engineCanName(job.path.native());
        file.binaryAsString = !rewritten && survey.hasBareText();
        file.enginePath = file.staged ? job.stagedPath : job.path;
        if (rewritten) {
            rewriteParquet(*reader, survey.repairs(), job);
        } else if (file.staged) {
            fs::remove(job.stagedPath);
            fs::create_symlink(job.path, job.stagedPath);
        }
    } catch (const parquet::ParquetException& problem) {
        throw Error(Fault::InvalidData, "{} cannot be read as Parquet: {}", job.name, problem.what());
    }
    findColumns(file, *reader->metadata(), examiner);
    return file;
}

std::optional<DataFile> readParquetFooter(const ReadJob& job, const EndReader& readEnd, Examiner& examiner) {
    const std::string footer = footerBytes(readEnd);
    if (footer.empty()) {
        return std::nullopt;
    }
    // Both readers take a file with nothing but a footer for the real one, until they are asked for rows.
    AtomicFile stub(job.stagedPath);
    stub.write(parquetMagic);
    stub.write(footer);
    try {
        const auto reader = parquet::ParquetFileReader::OpenFile(stub.draftPath());
        if (const Survey survey(*reader, job, Values::Absent);
            survey.neededValues() || survey.needsRewrite()) {
            return std::nullopt;
        }
        DataFile file{.name = job.name,
                      .rows = static_cast<uint64_t>(reader->metadata()->num_rows()),
                      .enginePath = stub.draftPath()};
        findColumns(file, *reader->metadata(), examiner);
        file.enginePath = job.path;
        return file;
    } catch (const parquet::ParquetException&) {
        return std::nullopt;  // reading the whole file will name the cause
    }
}

}  // namespace reckoner::source
