#include "editing/dossier.h"

#include "base/text.h"
#include "catalog/document_text.h"
#include "project/edit_rights.h"
#include "project/project.h"

namespace reckoner::editing {
namespace {

catalog::ResourcePtr findResource(const catalog::Resources& resources, const catalog::ResourceKey& key) {
    const auto found = resources.find(key);
    return found == resources.end() ? nullptr : found->second;
}

void requireKindFor(const identity::Principal& principal, catalog::ResourceKind kind) {
    if (principal.role != identity::Role::Admin && !project::isForEditors(kind)) {
        throw Error(Fault::Forbidden, "only an admin may read or change sources, metadata and datasets");
    }
}

}  // namespace

const project::StoredResource* Dossier::stored() const {
    return standing_.definitions.stored->find(key_);
}

const project::FileEdit* Dossier::fileEdit() const {
    const auto found = standing_.definitions.edits.find(key_);
    return found == standing_.definitions.edits.end() ? nullptr : &found->second;
}

catalog::ResourcePtr Dossier::inFile() const {
    return findResource(standing_.definitions.inFiles, key_);
}

catalog::ResourcePtr Dossier::inForce() const {
    return findResource(standing_.resolution.resources, key_);
}

int64_t Dossier::version() const {
    return stored() == nullptr ? 0 : stored()->version;
}

bool Dossier::mayRead() const {
    const auto allows = [&](const catalog::ResourcePtr& resource) {
        return !resource || project::mayReadDocuments(principal_, *resource, standing_.resolution.resources);
    };
    return allows(inForce()) && (stored() == nullptr || allows(stored()->resource));
}

bool Dossier::mayRead(const catalog::Node& document) const {
    return mayRead() && project::mayReadDocuments(principal_, *readResource(key_, document),
                                                  standing_.resolution.resources);
}

bool Dossier::mayRead(const Draft& draft) const {
    // Editors may read what they wrote, or they could tell an ungranted dataset in it from an unknown one.
    const bool isOwn = draft.isByEditor && draft.author == principal_.name;
    return isOwn ? mayRead() : mayRead(catalog::parseJsonDocument(draft.document));
}

void Dossier::requireKnown(const std::optional<Draft>& draft) const {
    requireKindFor(principal_, key_.kind);
    const bool exists = stored() != nullptr || inForce() || (draft && mayRead(*draft));
    if (!exists || !mayRead()) {
        throw Error(Fault::NotFound, "there is no {} named {}", kindName(key_.kind), quote(key_.name));
    }
}

catalog::Node Dossier::readable(const Draft& draft) const {
    if (!mayRead(draft)) {
        refuse();
    }
    return catalog::parseJsonDocument(draft.document);
}

void Dossier::refuse() const {
    throw Error(Fault::Forbidden, "you may not read this document of {} {}", kindName(key_.kind),
                quote(key_.name));
}

catalog::Node Dossier::readable(std::string_view documentJson) const {
    catalog::Node document = catalog::parseJsonDocument(documentJson);
    if (!mayRead(document)) {
        refuse();
    }
    return document;
}

void Dossier::requireMayBecome(const catalog::Resource* after) const {
    const project::Resolution& resolution = standing_.resolution;
    if (principal_.role != identity::Role::Admin &&
        (resolution.hasUnreadableFile || resolution.awaitsMetadata)) {
        throw Error(Fault::Unavailable,
                    "part of the project cannot be read just now, so only admins may change it");
    }
    requireKindFor(principal_, key_.kind);
    if (!mayRead()) {
        throw Error(Fault::Forbidden, "the name {} is taken by a {} that you are not granted",
                    quote(key_.name), kindName(key_.kind));
    }
    // Rights are judged against what is in force, which an edit that waits in a file is about to change.
    if (principal_.role != identity::Role::Admin && fileEdit() != nullptr) {
        throw Error(Fault::Conflict,
                    "{} {} has an edit in the project's files that an admin must settle first",
                    kindName(key_.kind), quote(key_.name));
    }
    project::requireMayChange(principal_, inForce().get(), after, resolution.resources,
                              standing_.directoryDatasets, resolution.outOfForce);
}

Reply Dossier::summaryOf(const Draft& draft) const {
    const catalog::Node document = catalog::parseJsonDocument(draft.document);
    const catalog::Node* label = document.find("label");
    if (!mayRead(document)) {
        return nullptr;
    }
    return {{"author", draft.author},
            {"time", timeText(draft.time)},
            {"label", label == nullptr || label->text.empty() ? Reply() : Reply(label->text)}};
}

Reply Dossier::state(const std::optional<Draft>& draft) const {
    const catalog::ResourcePtr known = stored() != nullptr ? stored()->resource : inFile();
    const project::FileEdit* edit = fileEdit();
    return {{"kind", kindName(key_.kind)},
            {"name", key_.name},
            {"label", known && known->label ? Reply(*known->label) : Reply()},
            {"version", version()},
            {"archived", stored() != nullptr && stored()->isArchived},
            {"hasDraft", draft.has_value()},
            {"draft", draft ? summaryOf(*draft) : Reply()},
            {"file", inFile() ? Reply(inFile()->name.at.file) : Reply()},
            {"fileEdit", edit != nullptr ? Reply(edit->fingerprint) : Reply()},
            {"conflict", edit != nullptr && edit->isConflict}};
}

std::optional<std::string> Dossier::describe(const catalog::ResourceKey& other) const {
    return Dossier(principal_, other, standing_).mayRead()
               ? std::optional(std::format("{} {}", kindName(other.kind), quote(other.name)))
               : std::nullopt;
}

void Dossier::addDependents(Reply& reply, const std::set<catalog::ResourceKey>& dependents) const {
    Reply named = Reply::array();
    for (const catalog::ResourceKey& key : dependents) {
        if (describe(key)) {
            named.push_back({{"kind", kindName(key.kind)}, {"name", key.name}});
        }
    }
    reply["dependents"] = named;
    reply["hiddenDependents"] = dependents.size() - named.size();
}

std::optional<Draft> draftOf(const Order& order) {
    return fromCatalog(order.call.project.catalog(),
                       [&](store::Transaction& transaction) { return draftOf(transaction, order.key); });
}

Draft requiredDraftOf(const Order& order) {
    auto draft = draftOf(order);
    return draft ? std::move(*draft) : throw Error(Fault::NotFound, "{} has no draft", order.subject());
}

project::Version versionOf(const Order& order, int64_t number) {
    return fromCatalog(order.call.project.catalog(), [&](store::Transaction& transaction) {
        return project::versionOf(transaction, order.key, number);
    });
}

}  // namespace reckoner::editing
