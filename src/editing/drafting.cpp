#include "catalog/document_text.h"
#include "catalog/secrets.h"
#include "editing/review.h"
#include "project/edit_rights.h"
#include "project/project.h"
#include "semantic/request_json.h"

namespace reckoner::editing {
namespace {

Reply draftReply(const Order& order, const Draft& draft, const catalog::Node& document) {
    Reply reply = {{"revision", draft.revision},
                   {"baseVersion", draft.baseVersion},
                   {"author", draft.author},
                   {"time", timeText(draft.time)}};
    order.addDocument(reply, document);
    return reply;
}

void auditDraft(store::Transaction& transaction, const Order& order, std::string action, int64_t revision) {
    identity::AuditEvent event = order.event(std::move(action));
    event.detail = jsonText({{"revision", revision}});
    identity::Audit::recordIn(transaction, event);
}

/// The draft that a write is to replace, if it is the one that the user saw, and may see.
std::optional<Draft> replacedDraft(store::Transaction& transaction, const Order& order,
                                   const Dossier& dossier, int64_t revision) {
    std::optional<Draft> draft = draftOf(transaction, order.key);
    if (draft && !(draft->isByEditor && draft->author == order.principal().name)) {
        try {
            dossier.requireMayBecome(readResource(order.key, dossier.readable(*draft)).get());
        } catch (const project::UnknownName&) {  // NOLINT(bugprone-empty-catch): a slip that anyone may mend
        }
    }
    requireRevision(draft, order.key, revision);
    return draft;
}

catalog::ResourcePtr resourceToPreview(const Order& order, const Review& review) {
    const auto given = order.document();
    const auto version = order.number("version");
    if (given && version) {
        throw Error(Fault::InvalidRequest, "a preview takes a document or a version, but not both");
    }
    if (given) {
        return review.admit(*given);
    }
    review.dossier().requireKnown(draftOf(order));
    if (version) {
        const project::Version saved = versionOf(order, *version);
        return review.admit(review.dossier().readable(saved.document), saved.isByEditor);
    }
    const Draft draft = requiredDraftOf(order);
    return review.admit(review.dossier().readable(draft), draft.isByEditor);
}

/// For a draft that was not tried on its data.
void addOnlyProblem(Reply& reply, const std::string& path, std::string_view message) {
    reply["problems"] = Reply::array({{{"path", path}, {"message", message}}});
    reply["checked"] = false;
}

}  // namespace

std::string getDraft(const Call& call) {
    const Order order(call, {}, {"format"});
    Review review(order);
    review.dossier().requireKnown(draftOf(order));
    const Draft draft = requiredDraftOf(order);
    const catalog::Node document = review.dossier().readable(draft);
    Reply reply = draftReply(order, draft, document);
    catalog::ResourcePtr resource;
    try {
        resource = review.admit(document, draft.isByEditor);
    } catch (const project::UnknownName& unknown) {
        addOnlyProblem(reply, unknown.problem.at.path, unknown.problem.message);
    } catch (const Error& error) {
        addOnlyProblem(reply, "", error.what());
    }
    if (resource) {
        review.addProblems(reply, resource);
    }
    return replyText(reply);
}

std::string putDraft(const Call& call) {
    const Order order(call, {"revision", "baseVersion", "document", "yaml"}, {"format"});
    const int64_t revision =
        order.requiredNumber("revision", "that of the draft that you saw, or 0 for a new one");
    const auto baseVersion = order.number("baseVersion");
    const auto document = order.document();
    if (!document) {
        throw Error(Fault::InvalidRequest, "the request needs `document` or `yaml`");
    }
    Review review(order);
    Reply findings;
    catalog::ResourcePtr resource;
    try {
        resource = review.admit(*document);
    } catch (const project::UnknownName& unknown) {
        addOnlyProblem(findings, unknown.problem.at.path, unknown.problem.message);
    }
    if (baseVersion > review.dossier().version()) {
        throw Error(Fault::InvalidRequest, "{} has no version {}", order.subject(), *baseVersion);
    }
    // Before it is saved, so that a save that is answered with an error has not happened.
    if (resource) {
        review.addProblems(findings, resource);
    }

    Draft draft{.document = documentJson(*document), .author = order.principal().name};
    call.project.catalog().write([&](store::Transaction& transaction) {
        const auto replaced = replacedDraft(transaction, order, review.dossier(), revision);
        draft.baseVersion =
            baseVersion.value_or(replaced ? replaced->baseVersion : review.dossier().version());
        draft.isByEditor = !resource || resource->isByEditor || (replaced && replaced->isByEditor);
        saveDraft(transaction, order.key, draft);
        auditDraft(transaction, order, "save-draft", draft.revision);
    });
    Reply reply = draftReply(order, draft, *document);
    reply.update(findings);
    return replyText(reply);
}

std::string deleteDraft(const Call& call) {
    const Order order(call, {}, {"revision"});
    if (!call.parameters.contains("revision")) {
        throw Error(Fault::InvalidRequest,
                    "the URL must name the revision that you saw, as in /draft?revision=3");
    }
    const int64_t revision = numberIn(call.parameters.at("revision"), "revision");
    const project::Standing standing = call.project.catchUp();
    const Dossier dossier(order.principal(), order.key, standing);
    dossier.requireKnown(draftOf(order));
    call.project.catalog().write([&](store::Transaction& transaction) {
        if (!replacedDraft(transaction, order, dossier, revision)) {
            throw Error(Fault::NotFound, "{} has no draft", order.subject());
        }
        removeDraft(transaction, order.key);
        auditDraft(transaction, order, "delete-draft", revision);
    });
    return "{}";
}

std::string preview(const Call& call) {
    const Order order(call, {"document", "yaml", "version", "request"});
    const Json* request = semantic::member(order.body, "request");
    if (request != nullptr && !request->is_object()) {
        throw Error(Fault::InvalidRequest, "`request` must be a JSON object");
    }
    call.project.audit().requireRoomFor(order.principal());
    identity::AuditEvent event = order.event("preview");
    try {
        Review review(order);
        const catalog::ResourcePtr resource = resourceToPreview(order, review);
        event.detail = jsonText({{"document", Json::parse(documentJson(withoutSecrets(*resource->document)))},
                                 {"request", request != nullptr ? *request : Json()}});
        std::string answer = review.preview(resource, request != nullptr ? *request : Json::object());
        call.project.audit().record(std::move(event));
        return answer;
    } catch (const Error& error) {
        event.outcome = errorCode(error.fault());
        call.project.audit().record(std::move(event));
        throw;
    }
}

}  // namespace reckoner::editing
