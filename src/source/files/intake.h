#pragma once

#include "base/error.h"
#include "duck/database.h"
#include "source/files/state_folder.h"

namespace reckoner::source {

/// A Parquet file that has no footer, or not yet.
class MissingFooter : public Error {
public:
    MissingFooter(const Error& error, Stamp ofFile) : Error(error), stamp(std::move(ofFile)) {}

    Stamp stamp;
};

/// Reads the files that a dataset has not seen before. Remote ones are read several at a time, and each is
/// downloaded once at most: not at all if its footer tells everything.
struct Intake {
    const FileSpec& spec;
    const Storage& storage;
    const StateFolder& folder;
    duck::Database& database;
    std::stop_token stop;

    /// Fills in each record that has only its key, from the listed file at the same index. Those that were
    /// filled in before a failure stay so.
    void readNew(std::span<const ListedFile> listed, std::span<DataFile> files) const;

private:
    [[nodiscard]] DataFile read(const ListedFile& listed, const std::string& key) const;
};

}  // namespace reckoner::source
