#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <span>
#include <unordered_map>

#include "base/error.h"
#include "source/files/storage.h"

namespace reckoner::source {
namespace {

Stamp stampFrom(const struct stat& status) {
    const auto nanoseconds = [](const timespec& time) {
        return (time.tv_sec * 1'000'000'000) + time.tv_nsec;
    };
    return {.bytes = static_cast<uint64_t>(status.st_size),
            .modified = nanoseconds(status.st_mtim),
            .changed = nanoseconds(status.st_ctim),
            .identity = status.st_ino};
}

/// Markers and checksums, Excel's lock files, and what `hdfs dfs -get` is still copying.
bool isNotData(std::string_view name) {
    return name.starts_with('.') || name.starts_with('_') || name.starts_with("~$") ||
           name.ends_with("._COPYING_");
}

[[noreturn]] void failToList(std::string_view name, int cause) {
    throw Error(Fault::InvalidData, "cannot read {}: {}", name, std::generic_category().message(cause));
}

struct FolderContent {
    Stamp stamp;
    std::vector<std::string> names;
};

/// By folder. Opening thousands of folders costs several times as much as seeing that they are unchanged.
using FolderCache = std::unordered_map<std::string, FolderContent>;

/// One pass over the folders. A pattern is the parts of a glob that are still to match.
class FolderWalk {
public:
    using Pattern = std::span<const std::string>;

    /// Uses the cache, and leaves in it the folders of this pass.
    FolderWalk(const fs::path& root, FolderCache& cache)
        : root_(root.native() + '/'), earlier_(std::exchange(cache, {})), cache_(cache) {}

    void visit(const std::string& name, Pattern pattern) {
        struct stat status{};
        if (::stat(pathOf(name).c_str(), &status) != 0) {
            const int cause = errno;
            // What was removed a moment ago is not an error, but a link to nothing is.
            if ((cause != ENOENT && cause != ENOTDIR) || ::lstat(pathOf(name).c_str(), &status) == 0) {
                failToList(name, cause);
            }
            return;
        }
        const Stamp stamp = stampFrom(status);
        if (S_ISDIR(status.st_mode)) {
            const std::pair folder(status.st_dev, status.st_ino);
            if (std::ranges::contains(ancestors_, folder)) {
                return;
            }
            ancestors_.push_back(folder);
            search(prefixOf(name), stamp, pattern);
            ancestors_.pop_back();
        } else if (S_ISREG(status.st_mode) && pattern.empty()) {
            listing_.files.push_back({.name = name, .stamp = stamp});
        } else {
            return;
        }
        listing_.lastChange = std::max(listing_.lastChange, stamp.changedAt());
    }

    Listing finish(const std::string& top) && {
        listing_.folders.try_emplace(prefixOf(top), false);
        std::ranges::sort(listing_.files, {}, &ListedFile::name);
        const auto repeats = std::ranges::unique(listing_.files, {}, &ListedFile::name);
        listing_.files.erase(repeats.begin(), repeats.end());
        return std::move(listing_);
    }

private:
    static std::string prefixOf(const std::string& folder) {
        return folder.empty() || folder.ends_with('/') ? folder : folder + '/';
    }

    [[nodiscard]] std::string pathOf(const std::string& name) const {
        return name.starts_with('/') ? name : root_ + name;
    }

    [[nodiscard]] std::vector<std::string> namesIn(const std::string& prefix) const {
        const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(pathOf(prefix).c_str()), ::closedir);
        std::vector<std::string> names;
        while (folder) {
            errno = 0;
            const dirent* entry = ::readdir(folder.get());
            if (entry == nullptr) {
                break;
            }
            names.emplace_back(entry->d_name);
        }
        if (errno != 0 && errno != ENOENT) {
            failToList(prefix, errno);
        }
        return names;
    }

    std::vector<std::string> cachedNamesIn(const std::string& prefix, const Stamp& stamp) {
        const auto known = earlier_.find(prefix);
        if (known != earlier_.end() && known->second.stamp == stamp) {
            return cache_.insert(earlier_.extract(known)).position->second.names;
        }
        // A folder that changed within the coarsest clock's tick could change again under the same stamp.
        const bool settled = stamp.changedAt() + std::chrono::seconds(3) < std::chrono::system_clock::now();
        std::vector<std::string> names = namesIn(prefix);
        if (settled) {
            cache_[prefix] = {stamp, names};
        }
        return names;
    }

    void search(const std::string& prefix, const Stamp& stamp, Pattern pattern) {
        const bool anyDepth = !pattern.empty() && pattern.front() == "**";
        const Pattern here = anyDepth ? pattern.subspan(1) : pattern;
        const std::vector<std::string> names = cachedNamesIn(prefix, stamp);
        listing_.folders[prefix] = std::ranges::contains(names, "_SUCCESS");
        for (const std::string& name : names) {
            const bool spelledOut = !here.empty() && name == here.front();
            if (isNotData(name) && !spelledOut) {
                continue;
            }
            if (here.empty()) {
                visit(prefix + name, here);
                continue;
            }
            if (spelledOut || ::fnmatch(here.front().c_str(), name.c_str(), 0) == 0) {
                visit(prefix + name, here.subspan(1));
            }
            if (anyDepth) {
                visit(prefix + name, pattern);
            }
        }
    }

    std::string root_;
    FolderCache earlier_;
    FolderCache& cache_;
    Listing listing_;
    std::vector<std::pair<dev_t, ino_t>> ancestors_;
};

class LocalStorage final : public Storage {
public:
    LocalStorage(const fs::path& folder, std::string path)
        : folder_(fs::absolute(folder)), path_(std::move(path)) {}

    [[nodiscard]] std::string address() const override { return resolved(path_); }

    Listing list() override {
        // A part that names something as it stands is no pattern, whatever characters it has.
        fs::path top;
        std::vector<std::string> pattern;
        for (const fs::path& part : fs::path(path_)) {
            const bool wild = part.native().find_first_of("*?[") != std::string::npos;
            if (part.empty() || part == ".") {
                continue;
            }
            if (pattern.empty() && (!wild || stampOf(folder_ / top / part))) {
                top /= part;
            } else {
                pattern.push_back(part);
            }
        }
        FolderWalk walk(folder_, cache_);
        walk.visit(top, pattern);
        return std::move(walk).finish(top);
    }

    fs::path fetch(const ListedFile& file, const std::stop_token& /*stop*/) override {
        return resolved(file.name);
    }

private:
    /// The same however the project's folder was spelled. Links below it are kept, as they may be repointed.
    [[nodiscard]] fs::path resolved(const std::string& name) const {
        return fs::weakly_canonical(folder_) / name;
    }

    fs::path folder_;
    std::string path_;
    FolderCache cache_;
};

}  // namespace

std::optional<Stamp> stampOf(const std::string& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 ? std::optional(stampFrom(status)) : std::nullopt;
}

std::unique_ptr<Storage> localStorage(const fs::path& folder, std::string path) {
    return std::make_unique<LocalStorage>(folder, std::move(path));
}

}  // namespace reckoner::source
