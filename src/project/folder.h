#pragma once

#include "base/files.h"
#include "catalog/settings.h"

namespace reckoner::project {

/// Where things are in a project's folder.
class Folder {
public:
    /// Throws if there is no such folder.
    explicit Folder(const fs::path& path);

    [[nodiscard]] const fs::path& path() const { return path_; }
    /// Made on first use, for its owner alone: it holds copies of the data and the key that signs tokens.
    [[nodiscard]] fs::path state() const;
    [[nodiscard]] std::string settingsText() const;
    /// The names of the YAML files, with the settings' if it is there.
    [[nodiscard]] std::vector<std::string> yamlFiles() const;

private:
    fs::path path_;
};

bool isYamlName(std::string_view name);

/// Throws one error that lists them all, if there are any.
void failOn(const catalog::Diagnostics& problems);

}  // namespace reckoner::project
