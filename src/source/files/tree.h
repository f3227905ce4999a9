#pragma once

#include "source/files/storage.h"

namespace reckoner::source {

struct TreeNode {
    bool isFolder = false;
    Stamp stamp;
    /// Where links can make a loop: a folder's device and inode.
    std::optional<std::pair<uint64_t, uint64_t>> inode;
};

/// Folders and files, local or remote, by the names that a dataset's `path` gives them.
class Tree {
public:
    virtual ~Tree() = default;

    /// Nothing unless there is such a file or folder.
    virtual std::optional<TreeNode> status(const std::string& path) = 0;
    /// `folder` is empty or ends with a slash, and has just had this stamp. If `deep`, the data folders below
    /// it will be asked for too.
    virtual std::vector<std::string> namesIn(const std::string& folder, const Stamp& stamp, bool deep) = 0;
};

/// Markers and checksums, Excel's lock files, and what `hdfs dfs` is still copying.
bool isNotData(std::string_view name);

/// The data files at a path, which is a file, folder or glob.
Listing listFiles(Tree& tree, const std::string& path);

}  // namespace reckoner::source
