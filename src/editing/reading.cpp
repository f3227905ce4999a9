#include "base/text.h"
#include "catalog/document_text.h"
#include "catalog/secrets.h"
#include "editing/dependents.h"
#include "editing/differences.h"
#include "editing/dossier.h"
#include "project/project.h"

namespace reckoner::editing {
namespace {

/// A resource that exists, and that the user may read.
struct Reading {
    Reading(const Call& call, Names parameters)
        : order(call, {}, parameters),
          standing(call.project.catchUp()),
          dossier(order.principal(), order.key, standing),
          draft(draftOf(order)) {
        dossier.requireKnown(draft);
    }

    /// A version's number, "draft" or "file".
    [[nodiscard]] catalog::Node documentAt(const std::string& side) const {
        if (side == "draft") {
            return dossier.readable(requiredDraftOf(order));
        }
        if (side != "file") {
            return dossier.readable(
                versionOf(order, numberIn(side, "a version, if not draft or file,")).document);
        }
        if (!dossier.inFile()) {
            throw Error(Fault::NotFound, "{} is in none of the project's files", order.subject());
        }
        return dossier.readable(documentJson(withoutSecrets(*dossier.inFile()->document)));
    }

    Order order;
    project::Standing standing;
    Dossier dossier;
    std::optional<Draft> draft;
};

Reply factsOf(const project::Version& version) {
    return {{"version", version.number},
            {"author", version.author},
            {"time", timeText(version.time)},
            {"note", version.note},
            {"door", doorName(version.door)}};
}

bool takesGrants(catalog::ResourceKind kind) {
    using enum catalog::ResourceKind;
    return kind == Dataset || kind == Report || kind == Model || kind == Dashboard;
}

Reply grantsOf(const catalog::Resource& resource, const Dossier& dossier) {
    const catalog::ResourceKey key = resource.key();
    const catalog::Node* access = resource.document ? resource.document->find("access") : nullptr;
    Reply reads = Reply::array();
    for (const catalog::ResourceKey& used : dependenciesOf(resource)) {
        if (takesGrants(used.kind)) {
            reads.push_back({{"kind", kindName(used.kind)}, {"name", used.name}});
        }
    }
    return {{"kind", kindName(key.kind)},
            {"name", key.name},
            {"label", resource.label ? Reply(*resource.label) : Reply()},
            {"access", access != nullptr ? replyOf(*access) : Reply()},
            {"reads", std::move(reads)},
            {"unsettled", dossier.fileEdit() != nullptr}};
}

}  // namespace

std::string listGrants(const Call& call) {
    requireParameters(call, {});
    const project::Standing standing = call.project.catchUp();
    Reply resources = Reply::array();
    for (const auto& [key, resource] : standing.resolution.resources) {
        if (takesGrants(key.kind)) {
            resources.push_back(grantsOf(*resource, Dossier(*call.principal, key, standing)));
        }
    }
    return replyText({{"resources", std::move(resources)}});
}

std::string listResources(const Call& call) {
    requireParameters(call, {"kind"});
    const auto kind = call.parameters.contains("kind")
                          ? std::optional(catalog::resourceKindNamed(call.parameters.at("kind")))
                          : std::nullopt;
    const project::Standing standing = call.project.catchUp();
    const auto drafts = fromCatalog(call.project.catalog(), allDrafts);
    auto keys = std::views::keys(standing.definitions.stored->resources) | std::ranges::to<std::set>();
    keys.insert_range(std::views::keys(standing.definitions.inFiles));
    for (const auto& [key, draft] : drafts) {
        if (Dossier(*call.principal, key, standing).mayRead(draft)) {
            keys.insert(key);
        }
    }
    Reply resources = Reply::array();
    for (const catalog::ResourceKey& key : keys) {
        const Dossier dossier(*call.principal, key, standing);
        if (key.kind == kind.value_or(key.kind) && dossier.mayRead()) {
            resources.push_back(
                dossier.state(drafts.contains(key) ? std::optional(drafts.at(key)) : std::nullopt));
        }
    }
    return replyText({{"resources", std::move(resources)}});
}

std::string getResource(const Call& call) {
    const Reading reading(call, {"format"});
    Reply reply = reading.dossier.state(reading.draft);
    if (const project::StoredResource* stored = reading.dossier.stored()) {
        reading.order.addDocument(reply, *stored->resource->document);
    }
    return replyText(reply);
}

std::string listDependents(const Call& call) {
    const Reading reading(call, {});
    Reply reply;
    reading.dossier.addDependents(
        reply,
        dependentsOf(reading.order.key, reading.standing.resolution.resources, call.project.database()));
    return replyText(reply);
}

std::string listVersions(const Call& call) {
    const Reading reading(call, {});
    Reply versions = Reply::array();
    call.project.catalog().read([&](store::Transaction& transaction) {
        versions.clear();
        std::ranges::transform(project::versionsOf(transaction, reading.order.key),
                               std::back_inserter(versions), factsOf);
    });
    return replyText({{"versions", std::move(versions)}});
}

std::string getVersion(const Call& call) {
    const Reading reading(call, {"format"});
    const project::Version version = versionOf(reading.order, numberIn(call.version, "a version"));
    Reply reply = factsOf(version);
    reading.order.addDocument(reply, reading.dossier.readable(version.document));
    return replyText(reply);
}

std::string compare(const Call& call) {
    const Reading reading(call, {"from", "to"});
    auto sides = call.parameters;
    sides.try_emplace("from", std::to_string(reading.dossier.version()));
    sides.try_emplace("to", "draft");
    return replyText({{"differences", differencesBetween(reading.documentAt(sides["from"]),
                                                         reading.documentAt(sides["to"]))}});
}

}  // namespace reckoner::editing
