#include "base/cancellation.h"
#include "base/text.h"
#include "editing/review.h"
#include "project/project.h"

namespace reckoner::editing {
namespace {

/// A change that has passed the checks of its own.
struct Plan {
    /// What is to be in force; null for nothing.
    catalog::ResourcePtr resource;
    /// Whether that differs from what is in force now.
    bool needsTrial = true;
    project::Door door = project::Door::Api;
    std::function<void(store::Transaction&, project::Change&)> write;
};

// A change is tried outside any transaction, since that reads data. It is written only if no resource has
// changed meanwhile, on any server, and is otherwise planned and tried again.
std::string carryOut(const Order& order, const std::string& action,
                     const std::function<Plan(Review&)>& makePlan) {
    project::Project& project = order.call.project;
    std::set<catalog::ResourceKey> dependents;
    for (bool isWritten = false; !isWritten;) {
        Review review(order);
        const Plan plan = makePlan(review);
        dependents = review.dependents();
        if (plan.needsTrial) {
            review.requireSound(plan.resource, dependents);
        }
        throwIfStopped(order.call.stop);
        project.catalog().write([&](store::Transaction& transaction) {
            isWritten = project::lastStamp(transaction) == review.standing().definitions.stored->stamp;
            if (isWritten) {
                project::Change change(transaction, order.key, plan.door, order.event(action));
                plan.write(transaction, change);
            }
        });
    }
    const project::Standing standing = project.catchUp();
    const Dossier dossier(order.principal(), order.key, standing);
    Reply reply = dossier.state(draftOf(order));
    dossier.addDependents(reply, dependents);
    return replyText(reply);
}

Plan publishing(const Order& order, const catalog::ResourcePtr& resource, const std::string& note) {
    return {.resource = resource,
            .write = [&order, resource, note](store::Transaction& /*transaction*/, project::Change& change) {
                change.publish(*resource, order.principal().name, note);
            }};
}

void requireVersion(const Order& order, const Dossier& dossier, int64_t seen) {
    if (dossier.version() != seen) {
        throw Error(Fault::Conflict, "{} is at version {}, not {}: read it again", order.subject(),
                    dossier.version(), seen);
    }
}

/// The resource, if it is at the version that the user saw.
const project::StoredResource& storedAsSeen(const Order& order, const Dossier& dossier) {
    const int64_t seen = order.requiredNumber("version", "the current one, as you saw it");
    dossier.requireKnown(draftOf(order));
    if (dossier.stored() == nullptr) {
        throw Error(Fault::NotFound, "{} has never been published", order.subject());
    }
    requireVersion(order, dossier, seen);
    return *dossier.stored();
}

void requireNoConflict(const Order& order, const Dossier& dossier) {
    if (const project::FileEdit* edit = dossier.fileEdit(); edit != nullptr && edit->isConflict) {
        throw Error(Fault::Conflict,
                    "the files and the catalog disagree on {}: an admin must settle that first",
                    order.subject());
    }
}

void requireLive(const Order& order, const Dossier& dossier) {
    requireNoConflict(order, dossier);
    if (dossier.stored() != nullptr && dossier.stored()->isArchived) {
        throw Error(Fault::Conflict, "{} is archived", order.subject());
    }
}

void requireNoDependents(const Order& order, const Review& review) {
    // Which datasets go with metadata or additions, only the trial can tell.
    const catalog::ResourcePtr inForce = review.dossier().inForce();
    if (order.key.kind == catalog::ResourceKind::Metadata || (inForce && inForce->isFromMetadata)) {
        return;
    }
    std::vector<std::string> names;
    for (const catalog::ResourceKey& key : review.dependents()) {
        names.push_back(review.dossier().describe(key).value_or("a resource that you may not read"));
    }
    if (!names.empty()) {
        throw Error(Fault::Conflict, "{} cannot be archived while these depend on it: {}", order.subject(),
                    join(names, ", "));
    }
}

/// Leaves the draft as it is, whoever's it may be.
std::string publishDocument(const Order& order, const catalog::Node& document) {
    if (order.number("revision")) {
        throw Error(Fault::InvalidRequest,
                    "the request may have a document or a draft's `revision`, but not both");
    }
    const int64_t seen = order.requiredNumber("version", "the current one as you saw it, or 0 for none");
    const std::string note = order.text("note");
    return carryOut(order, "publish", [&](Review& review) -> Plan {
        const catalog::ResourcePtr resource = review.admit(document);
        requireVersion(order, review.dossier(), seen);
        requireLive(order, review.dossier());
        return publishing(order, resource, note);
    });
}

}  // namespace

std::string publish(const Call& call) {
    const Order order(call, {"revision", "note", "document", "yaml", "version"});
    if (const auto document = order.document()) {
        return publishDocument(order, *document);
    }
    if (order.number("version")) {
        throw Error(Fault::InvalidRequest,
                    "`version` goes with `document` or `yaml`; a draft has its `baseVersion`");
    }
    const int64_t revision = order.requiredNumber("revision", "that of the draft that you saw");
    const std::string note = order.text("note");
    return carryOut(order, "publish", [&](Review& review) -> Plan {
        const Dossier& dossier = review.dossier();
        dossier.requireKnown(draftOf(order));
        const auto draft = revision == 0 ? requiredDraftOf(order) : draftOf(order);
        const catalog::ResourcePtr resource =
            draft ? review.admit(dossier.readable(*draft), draft->isByEditor) : nullptr;
        requireRevision(draft, order.key, revision);
        requireNoConflict(order, dossier);
        if (draft->baseVersion != dossier.version()) {
            throw Error(
                Fault::Conflict,
                "the draft of {} started from version {}, and version {} has been published since: compare "
                "them, and save the draft again with \"baseVersion\": {}",
                order.subject(), draft->baseVersion, dossier.version(), dossier.version());
        }
        if (dossier.stored() != nullptr && dossier.stored()->isArchived &&
            draft->time < dossier.stored()->changedAt) {
            throw Error(Fault::Conflict,
                        "{} was archived after its draft was saved: to bring it back, save the draft again",
                        order.subject());
        }
        return {.resource = resource,
                .write = [&, resource](store::Transaction& transaction, project::Change& change) {
                    requireRevision(draftOf(transaction, order.key), order.key, revision);
                    removeDraft(transaction, order.key);
                    change.publish(*resource, order.principal().name, note);
                }};
    });
}

std::string rollBack(const Call& call) {
    const Order order(call, {"to", "version", "note"});
    const int64_t target = order.requiredNumber("to", "the version to publish again");
    const std::string given = order.text("note");
    const std::string note = given.empty() ? std::format("Rolled back to version {}", target) : given;
    return carryOut(order, "roll-back", [&](Review& review) -> Plan {
        storedAsSeen(order, review.dossier());
        const project::Version version = versionOf(order, target);
        const catalog::ResourcePtr resource =
            review.admit(review.dossier().readable(version.document), version.isByEditor);
        requireLive(order, review.dossier());
        return publishing(order, resource, note);
    });
}

std::string archive(const Call& call) {
    const Order order(call, {"version", "note"});
    const std::string note = order.text("note");
    return carryOut(order, "archive", [&](Review& review) -> Plan {
        storedAsSeen(order, review.dossier());
        requireLive(order, review.dossier());
        review.dossier().requireMayBecome(nullptr);
        requireNoDependents(order, review);
        return {.write = [&](store::Transaction& /*transaction*/, project::Change& change) {
            change.archive(note);
        }};
    });
}

std::string restore(const Call& call) {
    const Order order(call, {"version", "note"});
    const std::string note = order.text("note");
    return carryOut(order, "bring-back", [&](Review& review) -> Plan {
        const project::StoredResource& stored = storedAsSeen(order, review.dossier());
        requireNoConflict(order, review.dossier());
        if (!stored.isArchived) {
            throw Error(Fault::Conflict, "{} is not archived", order.subject());
        }
        return {.resource = review.admit(*stored.resource->document),
                .write = [&](store::Transaction& /*transaction*/, project::Change& change) {
                    change.bringBack(note);
                }};
    });
}

std::string settle(const Call& call) {
    const Order order(call, {"keep", "version", "fileEdit", "note"});
    const std::string keep = order.text("keep");
    const std::string fingerprint = order.text("fileEdit");
    const std::string note = order.text("note");
    if (!order.isByAdmin()) {
        throw Error(Fault::Forbidden, "only an admin may settle a conflict");
    }
    if ((keep != "file" && keep != "catalog") || fingerprint.empty()) {
        throw Error(Fault::InvalidRequest,
                    "the request needs `keep`, which is file or catalog, and the resource's `fileEdit` as "
                    "you saw it");
    }
    return carryOut(order, "settle", [&](Review& review) -> Plan {
        storedAsSeen(order, review.dossier());
        const project::FileEdit* edit = review.dossier().fileEdit();
        if (edit == nullptr || !edit->isConflict || edit->fingerprint != fingerprint) {
            throw Error(Fault::Conflict, "{} {}", order.subject(),
                        edit != nullptr && edit->isConflict
                            ? "has been edited again in its file: read it again"
                            : "is in no conflict");
        }
        if (keep == "catalog") {
            return {.needsTrial = false,
                    .write = [&](store::Transaction& /*transaction*/, project::Change& change) {
                        change.overrule(fingerprint, note);
                    }};
        }
        if (!edit->resource) {
            requireNoDependents(order, review);
        }
        return {.resource = edit->resource,
                .door = project::Door::File,
                .write = [&, edit](store::Transaction& /*transaction*/, project::Change& change) {
                    edit->resource ? change.publish(*edit->resource, order.principal().name, note)
                                   : change.archive(note);
                }};
    });
}

}  // namespace reckoner::editing
