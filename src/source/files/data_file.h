#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "source/file_spec.h"
#include "source/files/bounds.h"
#include "source/files/storage.h"
#include "source/typing/profile.h"

namespace reckoner::source {

enum class Holding : uint8_t {
    /// With a type of its own, in a Parquet file.
    Typed,
    /// Parquet's INT96, which does not say whether it is an instant or a clock's reading.
    Int96,
    /// As text whose type is still to be found.
    Text,
    /// As text in the name of a `key=value` folder.
    Folder,
};

/// One column of one file, before any type is inferred or declared.
struct StoredColumn {
    std::string name;
    Holding holding = Holding::Typed;
    /// Its value in a scan of the file; of a Folder, a literal.
    std::string sql;
    /// The type of `sql`. Empty if the column has only nulls and no type.
    std::string engineType;
    /// Text and Folder always have one; the others once a declaration has needed it.
    std::optional<Profile> profile;

    auto members(this auto& self) {
        return std::tie(self.name, self.holding, self.sql, self.engineType, self.profile);
    }
};

/// Bounds on the values of an expression on a file's columns.
struct KnownBounds {
    uint64_t sqlHash = 0;
    Bounds bounds;

    auto members(this auto& self) { return std::tie(self.sqlHash, self.bounds); }
};

/// Everything learnt from one version of one file, so that it is never read twice.
struct DataFile {
    std::string name;
    Stamp stamp;
    /// A fingerprint of its place, its stamp and the settings it was read with.
    std::string key;
    FileFormat format = FileFormat::Parquet;
    uint64_t rows = 0;
    std::vector<StoredColumn> columns;
    /// The Parquet file that the engine reads: this very file, its copy in the mirror, or one staged under
    /// the name `key`.
    std::string enginePath;
    Stamp engineStamp;
    bool staged = false;
    /// Then `enginePath` is there only while it is fetched, and never changes.
    bool mirrored = false;
    bool binaryAsString = false;
    /// Hashes of the conditions that no row was found to meet.
    std::vector<uint64_t> passedChecks;
    std::vector<KnownBounds> bounds;

    [[nodiscard]] bool isIntact() const { return mirrored || stampOf(enginePath) == engineStamp; }
    [[nodiscard]] ListedFile listed() const { return {.name = name, .stamp = stamp}; }
    /// Null if they are not known.
    [[nodiscard]] const Bounds* boundsOf(std::string_view sql) const;
    void noteBounds(std::string_view sql, Bounds found);
    /// "a.csv, line 3", for a message.
    [[nodiscard]] std::string place(uint64_t line) const;

    auto members(this auto& self) {
        return std::tie(self.name, self.stamp, self.key, self.format, self.rows, self.columns,
                        self.enginePath, self.engineStamp, self.staged, self.mirrored, self.binaryAsString,
                        self.passedChecks, self.bounds);
    }
};

/// In staged text, the column that holds each row's line in the original.
constexpr std::string_view lineColumn = "line";

/// Whether `enginePattern` can express this path.
bool engineCanName(std::string_view path);
/// The glob that matches only this path. DuckDB takes every path for a glob.
std::string enginePattern(std::string_view path);
/// A `read_parquet` call on files that have the same columns.
std::string readParquetSql(std::span<const DataFile* const> files);

/// Names blank columns `column3` and repeated ones `name_2`, so that all differ in more than letter case.
void makeNamesDistinct(std::vector<StoredColumn>& columns);

}  // namespace reckoner::source
