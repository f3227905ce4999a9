#include <dirent.h>
#include <sys/stat.h>

#include <unordered_map>

#include "base/error.h"
#include "source/files/tree.h"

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

[[noreturn]] void failToList(std::string_view name, int cause) {
    throw Error(Fault::InvalidData, "cannot read {}: {}", name, std::generic_category().message(cause));
}

struct FolderContent {
    Stamp stamp;
    std::vector<std::string> names;
};

/// By folder. Opening thousands of folders costs several times as much as seeing that they are unchanged.
using FolderCache = std::unordered_map<std::string, FolderContent>;

/// The file system, for one pass.
class LocalTree final : public Tree {
public:
    /// Uses the cache, and leaves in it the folders of this pass.
    LocalTree(const fs::path& root, FolderCache& cache)
        : root_(root.native() + '/'), earlier_(std::exchange(cache, {})), cache_(cache) {}

    std::optional<TreeNode> status(const std::string& name) override {
        struct stat found{};
        if (::stat(pathOf(name).c_str(), &found) != 0) {
            const int cause = errno;
            // What was removed a moment ago is not an error, but a link to nothing is.
            if ((cause != ENOENT && cause != ENOTDIR) || ::lstat(pathOf(name).c_str(), &found) == 0) {
                failToList(name, cause);
            }
            return std::nullopt;
        }
        if (S_ISDIR(found.st_mode)) {
            return TreeNode{
                .isFolder = true, .stamp = stampFrom(found), .inode = {{found.st_dev, found.st_ino}}};
        }
        return S_ISREG(found.st_mode) ? std::optional(TreeNode{.stamp = stampFrom(found)}) : std::nullopt;
    }

    std::vector<std::string> namesIn(const std::string& prefix, const Stamp& stamp, bool /*deep*/) override {
        const auto known = earlier_.find(prefix);
        if (known != earlier_.end() && known->second.stamp == stamp) {
            return cache_.insert(earlier_.extract(known)).position->second.names;
        }
        // A folder that changed within the coarsest clock's tick could change again under the same stamp.
        const bool settled = stamp.changedAt() + std::chrono::seconds(3) < std::chrono::system_clock::now();
        std::vector<std::string> names = readFolder(prefix);
        if (settled) {
            cache_[prefix] = {stamp, names};
        }
        return names;
    }

private:
    [[nodiscard]] std::string pathOf(const std::string& name) const {
        return name.starts_with('/') ? name : root_ + name;
    }

    [[nodiscard]] std::vector<std::string> readFolder(const std::string& prefix) const {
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

    std::string root_;
    FolderCache earlier_;
    FolderCache& cache_;
};

class LocalStorage final : public Storage {
public:
    LocalStorage(const fs::path& folder, std::string path)
        : folder_(fs::absolute(folder)), path_(std::move(path)) {}

    [[nodiscard]] std::string address() const override { return resolved(path_); }

    Listing list(const std::stop_token& /*stop*/) override {
        LocalTree tree(folder_, cache_);
        return listFiles(tree, path_);
    }

    [[nodiscard]] fs::path localPath(const ListedFile& file) const override { return resolved(file.name); }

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
