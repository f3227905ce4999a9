#pragma once

#include <unordered_map>

#include "source/remote/remote_files.h"

namespace reckoner::source {

/// Remote folders as one walk finds them. It asks the server only what no listing has yet told it.
class RemoteTree final : public Tree {
public:
    RemoteTree(RemoteFiles& files, std::stop_token stop) : files_(files), stop_(std::move(stop)) {}

    std::optional<TreeNode> status(const std::string& path) override;
    std::vector<std::string> namesIn(const std::string& folder, const Stamp& stamp, bool deep) override;

private:
    void add(const std::string& top, RemoteEntry entry);

    RemoteFiles& files_;
    std::stop_token stop_;
    std::unordered_map<std::string, TreeNode> nodes_;
    std::unordered_map<std::string, std::vector<std::string>> names_;
};

}  // namespace reckoner::source
