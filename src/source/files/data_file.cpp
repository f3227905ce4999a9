#include "source/files/data_file.h"

#include <format>
#include <set>

#include "base/hash.h"
#include "base/text.h"
#include "duck/quote.h"

namespace reckoner::source {
namespace {

constexpr std::string_view globCharacters = "*?[";

}  // namespace

std::string DataFile::place(uint64_t line) const {
    const bool hasRows = format == FileFormat::Parquet || format == FileFormat::Xlsx;
    return line == 0 ? name : std::format("{}, {} {}", name, hasRows ? "row" : "line", line);
}

const Bounds* DataFile::boundsOf(std::string_view sql) const {
    const auto found = std::ranges::find(bounds, hashBytes(sql), &KnownBounds::sqlHash);
    return found == bounds.end() ? nullptr : &found->bounds;
}

void DataFile::noteBounds(std::string_view sql, Bounds found) {
    bounds.push_back({.sqlHash = hashBytes(sql), .bounds = std::move(found)});
}

bool engineCanName(std::string_view path) {
    // DuckDB splits a glob at backslashes too.
    return isUtf8(path) && (!path.contains('\\') || path.find_first_of(globCharacters) == std::string::npos);
}

std::string enginePattern(std::string_view path) {
    std::string pattern;
    for (const char c : path) {
        if (globCharacters.contains(c)) {
            pattern += {'[', c, ']'};
        } else {
            pattern += c;
        }
    }
    return pattern;
}

std::string readParquetSql(std::span<const DataFile* const> files) {
    std::vector<std::string> paths;
    paths.reserve(files.size());
    for (const DataFile* file : files) {
        paths.push_back(duck::literal(enginePattern(file->enginePath)));
    }
    // Statistics leave NaN out, so without `can_have_nan` a filter would skip rows that match.
    return std::format("read_parquet([{}], hive_partitioning = false, can_have_nan = true{})",
                       join(paths, ", "), files.front()->binaryAsString ? ", binary_as_string = true" : "");
}

void makeNamesDistinct(std::vector<StoredColumn>& columns) {
    std::set<std::string> taken;
    std::vector<size_t> unnamed;
    // By spelling, so that `id` and `ID` get the same names in every file, whatever their order.
    auto order = std::views::iota(0UZ, columns.size()) | std::ranges::to<std::vector>();
    std::ranges::stable_sort(order, std::greater(),
                             [&](size_t i) { return std::string_view(columns[i].name); });
    for (const size_t i : order) {
        if (columns[i].name.empty() || !taken.insert(folded(columns[i].name)).second) {
            unnamed.push_back(i);
        }
    }
    std::map<std::string, size_t> lastSuffix;
    for (const size_t i : unnamed) {
        std::string& name = columns[i].name;
        const std::string stem = name.empty() ? std::format("column{}", i + 1) : name;
        size_t& suffix = lastSuffix.try_emplace(folded(stem), 1).first->second;
        name = stem;
        while (!taken.insert(folded(name)).second) {
            name = std::format("{}_{}", stem, ++suffix);
        }
    }
}

}  // namespace reckoner::source
