#pragma once

#include <mutex>
#include <set>

#include "catalog/resources.h"
#include "project/folder.h"
#include "source/files/storage.h"

namespace reckoner::project {

/// A project's YAML files, kept read.
class DefinitionFiles {
public:
    explicit DefinitionFiles(Folder folder);

    /// How many edits there have been, counting any that was saved before this call. It costs one system
    /// call, so each request asks, and a change of access binds the very next one. Thread-safe.
    uint64_t edits();

    /// Reads the files that have changed, but not one that is still being written. Gives the count of edits
    /// that `files` now reflects. For one thread at a time, as are the methods below.
    uint64_t refresh();

    [[nodiscard]] std::vector<const catalog::ResourceFile*> files() const;
    /// Rises whenever `files` does change.
    [[nodiscard]] uint64_t generation() const { return generation_; }
    /// Of the settings' file, as of the last refresh.
    [[nodiscard]] std::string settingsText() const;

private:
    struct File {
        std::optional<source::Stamp> stamp;
        std::string content;
        catalog::ResourceFile parsed;
    };

    void watch(const fs::path& folder);
    void takeEvents();
    void readFile(const std::string& name);

    Folder folder_;
    Descriptor events_;
    std::mutex mutex_;
    uint64_t edits_ = 0;
    /// Files that have been changed and not yet closed, with when that was last seen.
    std::map<std::string, std::chrono::steady_clock::time_point> beingWritten_;

    std::map<std::string, File> files_;
    uint64_t editsRead_ = 0;
    uint64_t generation_ = 1;
};

}  // namespace reckoner::project
