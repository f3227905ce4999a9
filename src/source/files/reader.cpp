#include "source/files/reader.h"

#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "duck/quote.h"
#include "source/parquet/parquet_file.h"
#include "source/text/staging.h"

namespace reckoner::source {
namespace {

/// Adds a column for each `key=value` folder, unless the file, or a deeper folder, has one of that name.
void addFolderColumns(DataFile& file, const FileSpec& spec) {
    const auto ownColumns = std::ssize(file.columns);
    const auto folders = fs::path(file.name).parent_path();
    for (const std::string& folder :
         std::vector<std::string>(folders.begin(), folders.end()) | std::views::reverse) {
        const size_t equals = folder.find('=');
        if (equals == 0 || equals == std::string::npos) {
            continue;
        }
        const std::string name = percentDecoded(folder.substr(0, equals));
        const std::string value = percentDecoded(folder.substr(equals + 1));
        if (!isUtf8(name) || !isUtf8(value)) {
            throw Error(Fault::InvalidData, "{}: the name of the folder {} is not UTF-8", file.name, folder);
        }
        if (std::ranges::contains(file.columns, folded(name),
                                  [](const auto& own) { return folded(own.name); })) {
            continue;
        }
        StoredColumn column{.name = name,
                            .holding = Holding::Folder,
                            .sql = "CAST(NULL AS VARCHAR)",
                            .engineType = "VARCHAR",
                            .profile = Profile()};
        if (!value.empty() && value != "__HIVE_DEFAULT_PARTITION__" &&
            !std::ranges::contains(spec.nullValues, value)) {
            column.sql = duck::literal(value);
            column.profile->add(value, Origin::Folder, 0);
        }
        file.columns.insert(file.columns.begin() + ownColumns, std::move(column));
    }
}

}  // namespace

FileFormat formatOf(const FileSpec& spec, std::string_view name) {
    static constexpr auto extensions = std::to_array<std::pair<std::string_view, FileFormat>>({
        {".csv", FileFormat::Csv},
        {".tsv", FileFormat::Csv},
        {".json", FileFormat::Json},
        {".jsonl", FileFormat::JsonLines},
        {".ndjson", FileFormat::JsonLines},
        {".txt", FileFormat::Text},
        {".log", FileFormat::Text},
        {".xlsx", FileFormat::Xlsx},
        {".xlsm", FileFormat::Xlsx},
    });
    if (spec.format) {
        return *spec.format;
    }
    const std::string lower = asciiLower(name);
    const std::string_view plain =
        std::string_view(lower).substr(0, lower.size() - (lower.ends_with(".gz") ? 3 : 0));
    const auto* found =
        std::ranges::find_if(extensions, [&](const auto& known) { return plain.ends_with(known.first); });
    return found == extensions.end() ? FileFormat::Parquet : found->second;
}

DataFile readDataFile(const ReadJob& job, Examiner& examiner) {
    const FileFormat format = formatOf(job.spec, job.name);
    DataFile file = format == FileFormat::Parquet ? readParquetFile(job, examiner) : stageText(job, format);
    file.engineStamp = stampOf(file.enginePath).value_or(Stamp());
    addFolderColumns(file, job.spec);
    return file;
}

std::optional<DataFile> readFooterOnly(const ReadJob& job, const EndReader& readEnd, Examiner& examiner) {
    auto file = formatOf(job.spec, job.name) == FileFormat::Parquet
                    ? readParquetFooter(job, readEnd, examiner)
                    : std::nullopt;
    if (file) {
        addFolderColumns(*file, job.spec);
    }
    return file;
}

}  // namespace reckoner::source
