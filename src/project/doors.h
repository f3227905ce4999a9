#pragma once

#include "project/catalog_copy.h"
#include "project/definition_files.h"
#include "project/derivations.h"
#include "project/files_seen.h"
#include "project/undermined.h"

namespace reckoner::project {

/// An edit of the files that the catalog has not taken in.
struct FileEdit {
    /// Null for a removal.
    catalog::ResourcePtr resource;
    std::string fingerprint;
    /// Of the resource's last change in the catalog, when the edit was judged.
    int64_t stamp = 0;
    /// Whether the API has changed the resource meanwhile. If not, the edit is in force.
    bool isConflict = false;
    /// When it was first seen, with every file readable.
    std::chrono::steady_clock::time_point since;
};

/// The documents that should be in force, from whichever door.
struct Definitions {
    /// With any that repeat a name.
    std::vector<catalog::ResourcePtr> resources;
    /// Faults of files that may hold more resources.
    catalog::Diagnostics unreadable;
    catalog::Diagnostics conflicts;
    /// For one in conflict: what to serve if it cannot be bound by both sides' `access`.
    catalog::Resources standIns;

    std::shared_ptr<const Stored> stored;
    catalog::Resources inFiles;
    std::map<catalog::ResourceKey, FileEdit> edits;
};

/// Judges between a folder's files and the catalog, by the table in docs/publishing.md. Not thread-safe.
class Doors {
public:
    explicit Doors(const Folder& folder) : seen_(folder.state() / "files-seen.json") {}

    const Definitions& judge(const DefinitionFiles& files, std::shared_ptr<const Stored> stored);
    [[nodiscard]] const Definitions& definitions() const { return definitions_; }

    /// Before the first judgement: keeps the conflicts that another had found.
    void goOnFrom(const Definitions& earlier) { definitions_ = earlier; }

    /// Rises whenever an edit may have changed who sees what of this resource, which is among `resources`.
    [[nodiscard]] uint64_t generationOf(const catalog::ResourceKey& key,
                                        const catalog::Resources& resources) const;

    /// Call it before the edits go to the catalog, so that one that is undone meanwhile counts as an edit.
    void noteOffered(const std::map<catalog::ResourceKey, FileEdit>& edits);

private:
    void readFiles(const DefinitionFiles& files, const Definitions& earlier);
    void judgeOne(const catalog::ResourceKey& key, const catalog::ResourcePtr& inFile,
                  const Definitions& earlier);
    /// Brings the folder's memory up to date. It is empty if the catalog does not bear it out.
    Seen recall(const catalog::ResourceKey& key, const std::string& fingerprint,
                const StoredResource& stored);
    void useStored(const StoredResource& stored, const catalog::ResourcePtr& inFile, bool isConflict);
    void closeUndermined();
    void noteChanges(uint64_t filesGeneration, const Definitions& earlier);

    FilesSeen seen_;
    Definitions definitions_;
    Derivations derivations_;
    Undermined undermined_;
    std::map<catalog::ResourcePtr, std::string> fingerprints_;
    /// When each file's resource that is in conflict was last there.
    std::map<catalog::ResourceKey, std::chrono::steady_clock::time_point> lastInConflict_;

    uint64_t generation_ = 0;
    uint64_t filesGeneration_ = 0;
    uint64_t allChangedAt_ = 0;
    std::map<catalog::ResourceKey, uint64_t> changedAt_;
};

}  // namespace reckoner::project
