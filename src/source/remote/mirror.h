#pragma once

#include <map>
#include <span>

#include "source/files/storage.h"
#include "source/remote/http_client.h"

namespace reckoner::source {

/// A cache of remote files that stays within a size. Threads and processes share its folder:
///
///     lock         held while pinning or evicting
///     usage        no less than the bytes in `files`, with those still to come
///     files/KEY    a whole file; its modification time is its last use
///     files/KEY.part   a download, locked while it runs
///     pins/        for each fetch in use, a locked list of its keys and sizes
class Mirror {
public:
    /// One version of one file.
    struct Item {
        /// Hexadecimal digits.
        std::string key;
        uint64_t bytes = 0;
    };
    /// Gives the sink the content of the item at an index, or throws.
    using Downloader = std::function<void(size_t, const ByteSink&)>;

    /// A fetch waits for as long as `patience` for others to let go of the room that it needs.
    Mirror(const fs::path& folder, uint64_t capacity,
           std::chrono::milliseconds patience = std::chrono::seconds(10));

    [[nodiscard]] uint64_t capacity() const { return capacity_; }
    [[nodiscard]] fs::path pathOf(const std::string& key) const { return folder_ / "files" / key; }

    /// Downloads the items that are missing, and keeps all of them for as long as the result lives.
    /// Throws Fault::OutOfResources if they do not fit beside what others keep.
    [[nodiscard]] Pin fetch(std::span<const Item> items, const Downloader& download, size_t threads,
                            const std::stop_token& stop);

private:
    using Sizes = std::map<std::string, uint64_t>;
    class PinFile;

    [[nodiscard]] bool holds(const Item& item) const;
    /// Null if there is no room now. Otherwise `missing` has the indexes to download.
    Pin tryToPin(std::span<const Item> items, const Sizes& sizes, std::vector<size_t>& missing,
                 const std::stop_token& stop);
    [[nodiscard]] Sizes pinnedItems() const;
    /// Gives the bytes that are then kept or reserved.
    [[nodiscard]] uint64_t evictAround(const Sizes& pinned) const;
    void store(const Item& item, const std::function<void(const ByteSink&)>& download,
               const std::stop_token& stop) const;

    fs::path folder_;
    uint64_t capacity_;
    std::chrono::milliseconds patience_;
    /// Spares threads the polling of the file lock, and guards `surveyed_`.
    std::mutex mutex_;
    bool surveyed_ = false;
};

}  // namespace reckoner::source
