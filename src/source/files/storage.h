#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <tuple>
#include <vector>

#include "base/files.h"

namespace reckoner::source {

using Moment = std::chrono::system_clock::time_point;

/// Differs whenever a file's content may. Times are nanoseconds since 1970.
struct Stamp {
    uint64_t bytes = 0;
    int64_t modified = 0;
    int64_t changed = 0;
    uint64_t identity = 0;
    /// What remote storage calls this version: an ETag, or a file's id.
    std::string tag;

    [[nodiscard]] Moment changedAt() const { return Moment(std::chrono::nanoseconds(changed)); }
    /// When the content was written. A modification time can be set to the future; a change time cannot.
    [[nodiscard]] Moment written() const {
        return Moment(std::chrono::nanoseconds(std::min(modified, changed)));
    }
    auto members(this auto& self) {
        return std::tie(self.bytes, self.modified, self.changed, self.identity, self.tag);
    }
    bool operator==(const Stamp&) const = default;
};

/// Of a local file, if it exists.
std::optional<Stamp> stampOf(const std::string& path);

struct ListedFile {
    /// The dataset's `path`, continued down to this file.
    std::string name;
    Stamp stamp;

    bool operator==(const ListedFile&) const = default;
};

struct Listing {
    /// Data files only, ordered by name.
    std::vector<ListedFile> files;
    /// The folders searched, as prefixes of the files' names, and whether each has a `_SUCCESS` marker.
    /// The topmost is here even if it does not exist.
    std::map<std::string, bool> folders;
    /// When any of these files or folders last changed.
    Moment lastChange;
    /// How far the clock that made these times is ahead of ours.
    std::chrono::milliseconds clockAhead{};
};

/// What a listing cannot show.
struct StorageHabits {
    bool hasEmptyFolders = true;
    /// Whether a file's stamp may stand still while it is being written.
    bool hidesWrites = false;
};

/// Keeps mirrored files in place for as long as it lives.
using Pin = std::shared_ptr<const void>;

/// Where one dataset's files are kept. Nothing else knows whether they are local. Thread-safe, but
/// for `list`.
class Storage {
public:
    virtual ~Storage() = default;

    /// Tells this place from every other.
    [[nodiscard]] virtual std::string address() const = 0;
    [[nodiscard]] virtual StorageHabits habits() const { return {}; }
    virtual Listing list(const std::stop_token& stop) = 0;
    /// The absolute path of a local file with this content. If mirrored, it is there only while pinned.
    [[nodiscard]] virtual fs::path localPath(const ListedFile& file) const = 0;

    // The rest is for storage that is mirrored. See Table for the two that it has too.
    [[nodiscard]] virtual bool isMirrored() const { return false; }
    [[nodiscard]] virtual Pin fetch(std::span<const ListedFile> /*files*/,
                                    const std::stop_token& /*stop*/) const {
        return nullptr;
    }
    [[nodiscard]] virtual uint64_t bytesPerFetch() const { return UINT64_MAX; }
    /// Up to so many of a file's last bytes, without fetching it.
    [[nodiscard]] virtual std::string readEnd(const ListedFile& /*file*/, uint64_t /*bytes*/,
                                              const std::stop_token& /*stop*/) const {
        return {};
    }
};

/// `path` is a file, folder or glob, absolute or relative to `folder`.
std::unique_ptr<Storage> localStorage(const fs::path& folder, std::string path);

}  // namespace reckoner::source
