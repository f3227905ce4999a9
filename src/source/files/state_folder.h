#pragma once

#include <memory>
#include <set>
#include <span>

#include "source/files/data_file.h"

namespace reckoner::source {

/// What a dataset remembers between loads.
struct State {
    /// The last whole version, and a fingerprint of the spec that it was loaded for.
    std::vector<DataFile> whole;
    std::string wholeSpec;
    /// Files read since then by loads that failed.
    std::vector<DataFile> pending;

    auto members(this auto& self) { return std::tie(self.whole, self.wholeSpec, self.pending); }
};

/// One dataset's folder of derived data, which processes share:
///
///     load.lock  held while loading or sweeping
///     state      a State, replaced atomically
///     markers    the folders that have had a `_SUCCESS`
///     staged/    Parquet files, named by key
///     leases/    for each table in use, a locked list of the staged files that it reads
class StateFolder {
public:
    explicit StateFolder(const fs::path& path) : path_(fs::absolute(path)) {}

    /// Creates the folder, and waits for other loads.
    [[nodiscard]] FileLock lock(const std::stop_token& stop) const;

    /// Empty if it is missing, damaged or of another version.
    [[nodiscard]] State read() const;
    /// Also removes the staged files that neither this state nor a lease names. Needs the lock.
    void write(const State& state) const;

    [[nodiscard]] fs::path stagedPath(const std::string& key) const;
    /// Keeps these files' staged copies for as long as the result lives.
    [[nodiscard]] std::shared_ptr<const void> lease(std::span<const DataFile> files) const;

    [[nodiscard]] fs::path markersPath() const { return path_ / "markers"; }
    /// Notes the listing's markers, and returns a folder that has lost its own. Needs the lock.
    [[nodiscard]] std::optional<std::string> folderAwaitingMarker(const Listing& listing) const;
    /// Those that have been seen with a marker.
    [[nodiscard]] std::set<std::string> markedFolders() const;

private:
    class Lease;

    void sweep(const State& state) const;

    fs::path path_;
};

}  // namespace reckoner::source
