#include "source/remote/remote_tree.h"

namespace reckoner::source {

std::optional<TreeNode> RemoteTree::status(const std::string& path) {
    const auto known = nodes_.find(path);
    return known == nodes_.end() ? files_.status(path, stop_) : known->second;
}

std::vector<std::string> RemoteTree::namesIn(const std::string& folder, const Stamp& /*stamp*/, bool deep) {
    if (names_.try_emplace(folder).second) {
        for (RemoteEntry& entry : files_.list(folder, deep, stop_)) {
            add(folder, std::move(entry));
        }
    }
    return names_[folder];
}

/// Also adds the folders between `top` and the entry, which an object store only implies.
void RemoteTree::add(const std::string& top, RemoteEntry entry) {
    if (!entry.path.starts_with(top) || entry.path.contains("//") || entry.path.ends_with('/')) {
        throw Error(Fault::InvalidData, "{} cannot be a file of {}: a part of its name is empty", entry.path,
                    top);
    }
    while (entry.path.size() > top.size()) {
        const auto [known, isNew] = nodes_.try_emplace(entry.path, entry.node);
        if (!isNew) {
            // Some tools mark a folder with an empty object of the same name.
            if (known->second.isFolder != entry.node.isFolder) {
                if (known->second.stamp.bytes + entry.node.stamp.bytes != 0) {
                    throw Error(Fault::InvalidData, "{} is both a file and a folder", entry.path);
                }
                known->second = {.isFolder = true};
            }
            return;
        }
        const size_t slash = entry.path.rfind('/');
        names_[entry.path.substr(0, slash + 1)].push_back(entry.path.substr(slash + 1));
        entry = {.path = entry.path.substr(0, slash), .node = {.isFolder = true}};
    }
}

}  // namespace reckoner::source
