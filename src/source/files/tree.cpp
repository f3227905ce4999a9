#include "source/files/tree.h"

#include <fnmatch.h>

#include <algorithm>
#include <span>

#include "base/error.h"

namespace reckoner::source {
namespace {

/// One pass over the folders. A pattern is the parts of a glob that are still to match.
class FolderWalk {
public:
    using Pattern = std::span<const std::string>;

    explicit FolderWalk(Tree& tree) : tree_(tree) {}

    void visit(const std::string& name, Pattern pattern) {
        const auto node = tree_.status(name);
        if (!node || (!node->isFolder && !pattern.empty()) ||
            (node->inode && std::ranges::contains(ancestors_, node->inode))) {
            return;
        }
        if (node->isFolder) {
            ancestors_.push_back(node->inode);
            search(prefixOf(name), node->stamp, pattern);
            ancestors_.pop_back();
        } else {
            listing_.files.push_back({.name = name, .stamp = node->stamp});
        }
        listing_.lastChange = std::max(listing_.lastChange, node->stamp.changedAt());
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

    void search(const std::string& prefix, const Stamp& stamp, Pattern pattern) {
        const bool anyDepth = !pattern.empty() && pattern.front() == "**";
        const Pattern here = anyDepth ? pattern.subspan(1) : pattern;
        const std::vector<std::string> names = tree_.namesIn(prefix, stamp, anyDepth || pattern.empty());
        for (const char* log : {"_delta_log", ".hoodie"}) {
            if (std::ranges::contains(names, log)) {
                throw Error(Fault::InvalidData,
                            "{}{} marks a Delta or Hudi table, whose folder also holds rows that were "
                            "replaced or deleted: export it as plain Parquet",
                            prefix, log);
            }
        }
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

    Tree& tree_;
    Listing listing_;
    std::vector<decltype(TreeNode::inode)> ancestors_;
};

}  // namespace

bool isNotData(std::string_view name) {
    return name.starts_with('.') || name.starts_with('_') || name.starts_with("~$") ||
           name.ends_with("._COPYING_");
}

Listing listFiles(Tree& tree, const std::string& path) {
    // A part that names something as it stands is no pattern, whatever characters it has.
    fs::path top;
    std::vector<std::string> pattern;
    for (const fs::path& part : fs::path(path)) {
        const bool wild = part.native().find_first_of("*?[") != std::string::npos;
        if (part.empty() || part == ".") {
            continue;
        }
        if (pattern.empty() && (!wild || tree.status(top / part))) {
            top /= part;
        } else {
            pattern.push_back(part);
        }
    }
    FolderWalk walk(tree);
    walk.visit(top, pattern);
    return std::move(walk).finish(top);
}

}  // namespace reckoner::source
