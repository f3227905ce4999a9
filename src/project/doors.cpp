#include "project/doors.h"

#include "base/text.h"
#include "catalog/document_text.h"
#include "catalog/secrets.h"
#include "project/both_access.h"
#include "project/last_good.h"

namespace reckoner::project {
namespace {

catalog::Diagnostic conflictOf(const catalog::ResourcePtr& inFile, const StoredResource& stored) {
    const catalog::ResourceKey key = stored.resource->key();
    return {
        .at = (inFile ? inFile : stored.resource)->name.at,
        .message = std::format(
            "{} {} was {}, but the catalog has it {}, which stands under both sides' `access`: take "
            "the catalog's side with `reckoner export --force`, or have an admin settle it",
            kindName(key.kind), quote(key.name), inFile ? "edited here" : "removed from the files",
            stored.isArchived ? "archived" : std::format("at version {}, from elsewhere", stored.version)),
        .fault = Fault::Conflict};
}

bool isBorneOut(const Seen& seen, const StoredResource& stored) {
    return seen.stamp <= stored.stamp && stored.known.contains(seen.fingerprint);
}

std::string accessOf(const catalog::Resource& resource) {
    const catalog::Node* access = resource.document->find("access");
    return access == nullptr ? "" : fingerprintOf(*access);
}

/// With no memory, a file that matches an earlier version may be an old copy, or may undo an edit of
/// `access`.
bool mayUndoAccess(const FileEdit& edit, const StoredResource& stored) {
    return edit.resource && !stored.isArchived && stored.apiStamp != stored.stamp &&
           stored.known.contains(edit.fingerprint) && accessOf(*edit.resource) != accessOf(*stored.resource);
}

catalog::Resource asByEditor(catalog::Resource resource, const catalog::Resource& /*itself*/) {
    resource.isByEditor = true;
    return resource;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it is a Derivations::Make
catalog::Resource withSecretsOf(catalog::Resource stored, const catalog::Resource& inFile) {
    return *readResource(stored.key(), withSecretsFrom(*inFile.document, *stored.document));
}

/// Whether resources that do not name it may rest on it.
bool mayAffectAny(const catalog::Resource& resource) {
    const auto* dataset = std::get_if<catalog::DatasetSpec>(&resource.spec);
    const catalog::ResourceKind kind = resource.key().kind;
    return kind == catalog::ResourceKind::Function || kind == catalog::ResourceKind::Metadata ||
           (dataset != nullptr && !dataset->namesData());
}

}  // namespace

void Doors::readFiles(const DefinitionFiles& files, const Definitions& earlier) {
    for (const catalog::ResourceFile* file : files.files()) {
        definitions_.unreadable.append_range(file->problems);
        for (const catalog::ResourcePtr& resource : file->resources) {
            definitions_.inFiles.try_emplace(resource->key(), resource);
        }
    }
    // Its `access` must not lapse while the file is being saved, or cannot be read.
    const auto now = std::chrono::steady_clock::now();
    for (const auto& [key, edit] : earlier.edits) {
        if (!edit.isConflict || !edit.resource) {
            continue;
        }
        if (definitions_.inFiles.contains(key) || !definitions_.unreadable.empty()) {
            lastInConflict_[key] = now;
        }
        if (now - lastInConflict_.try_emplace(key, now).first->second < savingTime) {
            definitions_.inFiles.try_emplace(key, edit.resource);
        }
    }
    std::erase_if(lastInConflict_, [&](const auto& entry) { return !earlier.edits.contains(entry.first); });

    auto known = std::exchange(fingerprints_, {});
    for (const catalog::ResourcePtr& resource : std::views::values(definitions_.inFiles)) {
        if (!fingerprints_.insert(known.extract(resource)).inserted) {
            fingerprints_[resource] = fingerprintOf(withoutSecrets(*resource->document));
        }
    }
}

Seen Doors::recall(const catalog::ResourceKey& key, const std::string& fingerprint,
                   const StoredResource& stored) {
    Seen seen = seen_.of(key);
    if (!isBorneOut(seen, stored)) {
        seen = {.offered = seen.offered};
    }
    std::set<std::string> inFiles = seen.offered;
    inFiles.insert(fingerprint);
    for (const std::string& candidate : inFiles) {
        const auto known = stored.known.find(candidate);
        const int64_t stamp = candidate == fingerprint && fingerprint == stored.fingerprint ? stored.stamp
                              : known != stored.known.end()                                 ? known->second
                                                                                            : 0;
        if (stamp > seen.stamp) {
            seen = {.fingerprint = candidate, .stamp = stamp};
            seen_.set(key, seen);
        }
    }
    return seen;
}

void Doors::useStored(const StoredResource& stored, const catalog::ResourcePtr& inFile, bool isConflict) {
    if (isConflict) {
        definitions_.conflicts.push_back(conflictOf(inFile, stored));
    }
    if (stored.isArchived) {
        return;
    }
    catalog::ResourcePtr resource = stored.resource;
    if (inFile && !resource->problems.empty()) {
        resource = derivations_.derive(resource, inFile, withSecretsOf);
    }
    if (isConflict && inFile) {
        definitions_.standIns[resource->key()] = derivations_.derive(resource, inFile, closedToUsers);
        resource = derivations_.derive(resource, inFile, underBothAccess);
    }
    definitions_.resources.push_back(std::move(resource));
}

void Doors::judgeOne(const catalog::ResourceKey& key, const catalog::ResourcePtr& inFile,
                     const Definitions& earlier) {
    FileEdit edit{.resource = inFile,
                  .fingerprint = inFile ? fingerprints_.at(inFile) : std::string(noDocument),
                  .since = std::chrono::steady_clock::now()};
    if (const StoredResource* stored = definitions_.stored->find(key)) {
        const Seen remembered = seen_.of(key);
        const bool isAmbiguous =
            !isBorneOut(remembered, *stored) && remembered.offered.empty() && mayUndoAccess(edit, *stored);
        const Seen seen = isAmbiguous ? Seen() : recall(key, edit.fingerprint, *stored);
        if (edit.fingerprint == stored->fingerprint && inFile) {
            // An editor's work is still that when it has been exported.
            return definitions_.resources.push_back(
                stored->resource->isByEditor ? derivations_.derive(inFile, inFile, asByEditor) : inFile);
        }
        // A folder that remembers nothing cannot tell which changes its file includes.
        edit.isConflict = seen.stamp == 0 ? isAmbiguous || stored->apiStamp == stored->stamp
                                          : stored->apiStamp > seen.stamp;
        edit.stamp = stored->stamp;
        const bool mayBeUnread = !definitions_.unreadable.empty() && seen.stamp != stored->stamp;
        if (seen.fingerprint == edit.fingerprint || (!inFile && (seen.stamp == 0 || mayBeUnread))) {
            return useStored(*stored, inFile, false);
        }
        if (edit.isConflict) {
            useStored(*stored, inFile, true);
        }
    }
    if (inFile && !edit.isConflict) {
        definitions_.resources.push_back(inFile);
    }
    if (const auto before = earlier.edits.find(key); before != earlier.edits.end() &&
                                                     before->second.fingerprint == edit.fingerprint &&
                                                     definitions_.unreadable.empty()) {
        edit.since = before->second.since;
    }
    definitions_.edits[key] = std::move(edit);
}

const Definitions& Doors::judge(const DefinitionFiles& files, std::shared_ptr<const Stored> stored) {
    const Definitions earlier = std::exchange(definitions_, {.stored = std::move(stored)});
    derivations_.startRound();
    seen_.refresh();
    readFiles(files, earlier);
    for (const auto& [key, inFile] : definitions_.inFiles) {
        judgeOne(key, inFile, earlier);
    }
    for (const catalog::ResourceKey& key : std::views::keys(definitions_.stored->resources)) {
        if (!definitions_.inFiles.contains(key)) {
            judgeOne(key, nullptr, earlier);
        }
    }
    for (const catalog::ResourceFile* file : files.files()) {
        std::ranges::copy_if(file->resources, std::back_inserter(definitions_.resources),
                             [&](const auto& resource) { return !fingerprints_.contains(resource); });
    }
    closeUndermined();
    seen_.save();
    noteChanges(files.generation(), earlier);
    return definitions_;
}

void Doors::closeUndermined() {
    catalog::Resources inConflict;
    for (const auto& [key, edit] : definitions_.edits) {
        if (edit.isConflict && edit.resource) {
            inConflict[key] = edit.resource;
        }
    }
    const std::set<catalog::ResourceKey>& closed = undermined_.among(definitions_.resources, inConflict);
    for (catalog::ResourcePtr& resource : definitions_.resources) {
        if (closed.contains(resource->key())) {
            resource = derivations_.derive(resource, resource, closedToUsers);
            definitions_.conflicts.push_back(
                {.at = resource->name.at,
                 .message = std::format("{} {} gives users no rows until a conflict over what its `access` "
                                        "reads is settled",
                                        kindName(resource->key().kind), quote(resource->name.value)),
                 .fault = Fault::Conflict});
        }
    }
}

void Doors::noteChanges(uint64_t filesGeneration, const Definitions& earlier) {
    ++generation_;
    if (std::exchange(filesGeneration_, filesGeneration) != filesGeneration) {
        allChangedAt_ = generation_;
        changedAt_.clear();
    } else if (earlier.resources != definitions_.resources) {
        std::vector<catalog::ResourcePtr> changed;
        std::ranges::set_symmetric_difference(earlier.resources | std::ranges::to<std::set>(),
                                              definitions_.resources | std::ranges::to<std::set>(),
                                              std::back_inserter(changed));
        for (const catalog::ResourcePtr& resource : changed) {
            (mayAffectAny(*resource) ? allChangedAt_ : changedAt_[resource->key()]) = generation_;
        }
    }
}

uint64_t Doors::generationOf(const catalog::ResourceKey& key, const catalog::Resources& resources) const {
    const auto changed = changedAt_.find(key);
    uint64_t generation = std::max(allChangedAt_, changed == changedAt_.end() ? 0 : changed->second);
    if (const auto found = resources.find(key); found != resources.end()) {
        for (const catalog::ResourceKey& needed : dependenciesOf(*found->second)) {
            generation = std::max(generation, generationOf(needed, resources));
        }
    }
    return generation;
}

void Doors::noteOffered(const std::map<catalog::ResourceKey, FileEdit>& edits) {
    for (const auto& [key, edit] : edits) {
        Seen seen = seen_.of(key);
        seen.offered.insert(edit.fingerprint);
        seen_.set(key, seen);
    }
    seen_.save();
}

}  // namespace reckoner::project
