#include "editing/review.h"

#include "base/text.h"
#include "catalog/document_text.h"
#include "catalog/secrets.h"
#include "editing/dependents.h"
#include "editing/trial_answer.h"
#include "project/directory_rows.h"
#include "project/outline.h"
#include "project/project.h"

namespace reckoner::editing {
namespace {

using catalog::Resource;
using catalog::ResourceKey;
using catalog::ResourceKind;
using catalog::ResourcePtr;

/// A report of all a dataset's rows, by a name that the catalog cannot hold.
ResourcePtr listingOf(const std::string& dataset) {
    const std::string name = std::string("rows") + '\0';
    return readResource(
        {.kind = ResourceKind::Report, .name = name},
        catalog::parseJsonDocument(jsonText({{"kind", "report"}, {"name", name}, {"from", dataset}})));
}

std::optional<Error> faultOf(const project::Resolution& resolution, const ResourceKey& key) {
    if (!resolution.resources.contains(key) ||
        (resolution.isUnread(key) && resolution.faults.at(key).empty())) {
        return std::nullopt;
    }
    return resolution.failureOf(key);
}

}  // namespace

Review::Review(const Order& order)
    : order_(order),
      trial_(order.call.project.startTrial()),
      dossier_(order.principal(), order.key, trial_->before()) {}

std::set<ResourceKey> Review::dependents() const {
    return dependentsOf(order_.key, standing().resolution.resources, order_.call.project.database());
}

ResourcePtr Review::admit(const catalog::Node& document, bool isByEditor) const {
    isByEditor |=
        !order_.isByAdmin() || (dossier_.stored() != nullptr && dossier_.stored()->resource->isByEditor);
    // Read back from JSON, it can name no secret, whichever way it came.
    const catalog::Node plain = catalog::parseJsonDocument(documentJson(document));
    ResourcePtr inert = readResource(order_.key, plain, isByEditor);
    // A new label leaves an admin's work an admin's.
    if (const ResourcePtr current = dossier_.inForce();
        isByEditor && current && !current->isByEditor && project::haveSameOutline(*current, *inert)) {
        inert = readResource(order_.key, plain, false);
    }
    dossier_.requireMayBecome(inert.get());
    if (order_.key.kind != ResourceKind::Source && order_.key.kind != ResourceKind::Dataset) {
        return inert;
    }
    std::vector<catalog::Node> earlier;
    order_.call.project.catalog().read([&](store::Transaction& transaction) {
        for (const project::Version& version : project::versionsOf(transaction, order_.key)) {
            earlier.push_back(catalog::parseJsonDocument(version.document));
        }
    });
    const ResourcePtr inFile = dossier_.inFile();
    if (inFile) {
        earlier.push_back(*inFile->document);
    }
    requireSafeSecrets(document, earlier);
    return readResource(order_.key,
                        trusted(inFile ? withSecretsFrom(*inFile->document, document) : document));
}

const project::Resolution& Review::apply(const ResourcePtr& resource, std::set<ResourceKey> affected,
                                         std::optional<std::chrono::milliseconds> patience) {
    catalog::Resources changes = {{order_.key, resource}};
    if (resource && order_.key.kind == ResourceKind::Dataset) {
        const ResourcePtr listing = listingOf(order_.key.name);
        changes[listing->key()] = listing;
    }
    return trial_->apply(changes, std::move(affected), order_.call.stop, patience);
}

std::string Review::causeForUser(Fault fault, std::string cause) const {
    // Any other suggestion may name something that is not this user's to know of.
    constexpr auto harmless =
        std::to_array<std::string_view>({"unknown key", "unknown field", "unknown measure"});
    const auto begins = [&](std::string_view start) { return cause.starts_with(start); };
    if (!order_.isByAdmin() && std::ranges::none_of(harmless, begins)) {
        cause.resize(std::min(cause.size(), cause.find("; did you mean")));
    }
    return order_.isByAdmin() || fault == Fault::InvalidProject
               ? std::move(cause)
               : "data that it rests on cannot be read; an admin can see the cause";
}

catalog::Diagnostics Review::problemsOf(const Resource& resource, const project::Resolution& after) const {
    std::set<catalog::Diagnostic> found(resource.problems.begin(), resource.problems.end());
    if (after.resources.contains(order_.key)) {
        found.insert_range(after.faults.at(order_.key));
    }
    // Those of a source or of metadata are found while gathering.
    for (const catalog::Diagnostic& problem : after.problems) {
        if (order_.key.kind <= ResourceKind::Metadata && problem.at.file == resource.name.at.file &&
            !std::ranges::contains(standing().resolution.problems, problem)) {
            found.insert(problem);
        }
    }
    const auto failure =
        after.resources.contains(order_.key) ? faultOf(after, order_.key) : after.metadataFailure;
    if (found.empty() && failure) {
        const bool isOurs = order_.isByAdmin() || failure->fault() != Fault::InvalidProject;
        found.insert({.at = resource.document->at,
                      .message = isOurs ? failure->what() : "something that it rests on has errors",
                      .fault = failure->fault()});
    }
    catalog::Diagnostics problems(found.begin(), found.end());
    for (catalog::Diagnostic& problem : problems) {
        problem.message = causeForUser(problem.fault, std::move(problem.message));
    }
    return problems;
}

void Review::addProblems(Reply& reply, const ResourcePtr& resource) {
    constexpr auto patience = std::chrono::seconds(5);
    const project::Resolution& after = apply(resource, {}, patience);
    Reply problems = Reply::array();
    for (const catalog::Diagnostic& problem : problemsOf(*resource, after)) {
        problems.push_back({{"path", problem.at.path}, {"message", problem.message}});
    }
    reply["problems"] = std::move(problems);
    reply["checked"] = !after.isPending();
}

void Review::requireValid(const Resource& resource, const project::Resolution& after) const {
    const catalog::Diagnostics problems = problemsOf(resource, after);
    if (!problems.empty()) {
        const auto isPassing = [](const auto& problem) { return problem.fault == Fault::Unavailable; };
        throw Error(std::ranges::all_of(problems, isPassing) ? Fault::Unavailable : Fault::InvalidRequest,
                    "{}",
                    join(problems | std::views::transform(&catalog::Diagnostic::text) |
                             std::ranges::to<std::vector>(),
                         "\n"));
    }
}

void Review::requireUnbroken(const std::set<ResourceKey>& dependents,
                             const project::Resolution& after) const {
    const project::Resolution& before = standing().resolution;
    const catalog::Resources& standIns = standing().definitions.standIns;
    std::vector<std::string> causes;
    bool isUnknown = true;
    for (const ResourceKey& key : dependents) {
        auto failure = faultOf(after, key);
        if (standIns.contains(key) && after.resources.at(key) == standIns.at(key) &&
            before.resources.at(key) != standIns.at(key)) {
            failure = Error(Fault::InvalidProject, "its `access` would no longer fit it");
        }
        if (failure && (failure->fault() == Fault::Unavailable || !faultOf(before, key))) {
            const auto name = dossier_.describe(key);
            causes.push_back(
                name ? std::format("{}: {}", *name, causeForUser(failure->fault(), failure->what()))
                     : "a resource that you may not read");
            isUnknown &= failure->fault() == Fault::Unavailable;
        }
    }
    if (!causes.empty()) {
        throw Error(
            isUnknown ? Fault::Unavailable : Fault::Conflict, "this change to {} {}:\n{}", order_.subject(),
            isUnknown ? "cannot be tried just now on what depends on it" : "would break what depends on it",
            join(causes, "\n"));
    }
}

void Review::requireDirectoryUnbroken(const project::Resolution& after) const {
    project::Project& project = order_.call.project;
    const auto tryReading = [&](std::string_view setting, const auto& settings) {
        const ResourceKey key{.kind = ResourceKind::Dataset, .name = settings ? settings->dataset.value : ""};
        try {
            if (!after.resources.contains(key) && standing().resolution.resources.contains(key)) {
                throw Error(Fault::InvalidProject, "it reads dataset {}", quote(key.name));
            }
            if (order_.key.kind <= ResourceKind::Dataset && after.tables.contains(key.name) &&
                after.compiled->works(key)) {
                project::readListed(*settings, {.dataset = *after.compiled->datasets.at(key.name),
                                                .table = *after.tables.at(key.name).value,
                                                .database = project.database(),
                                                .stop = order_.call.stop});
            }
        } catch (const Error& error) {
            if (error.fault() != Fault::InvalidProject && error.fault() != Fault::InvalidData) {
                throw;
            }
            throw Error(Fault::Conflict, "this change to {} would break the setting `{}`: {}",
                        order_.subject(), setting, error.what());
        }
    };
    tryReading("organisations", project.settings().organisations);
    tryReading("directory", project.settings().directory);
}

std::string Review::answer(const Resource& resource, Json request) {
    query::Call call{.principal = order_.call.principal,
                     .name = order_.key.name,
                     .useCache = false,
                     .stop = order_.call.stop};
    switch (order_.key.kind) {
        case ResourceKind::Source:
            return jsonText({{"reached", trial_->supply().source(resource).check(order_.call.stop)}});
        case ResourceKind::Dataset:
            call.name = listingOf(order_.key.name)->name.value;
            break;
        case ResourceKind::Report:
            break;
        case ResourceKind::Model:
            call.question = query::Question::Query;
            if (!request.contains("measures") && !request.contains("dimensions")) {
                const auto& model = std::get<catalog::ModelSpec>(resource.spec);
                for (const catalog::MeasureSpec& measure : model.measures) {
                    request["measures"].push_back(measure.name.value);
                }
                call.question = model.measures.empty() ? query::Question::Detail : call.question;
            }
            if (call.question == query::Question::Query) {
                request["model"] = std::exchange(call.name, "");
            }
            break;
        case ResourceKind::Dashboard:
            call.question = query::Question::Dashboard;
            break;
        case ResourceKind::Metadata:
        case ResourceKind::Function:
            return "{}";
    }
    call.body = jsonText(request);
    return answerOnTrial(*trial_, order_.call.project.database(), std::move(call));
}

std::string Review::preview(const ResourcePtr& resource, Json request) {
    requireValid(*resource, apply(resource, {}));
    std::string json = answer(*resource, std::move(request));
    if (order_.key.kind == ResourceKind::Dashboard) {
        const std::string described = answerOnTrial(*trial_, order_.call.project.database(),
                                                    {.principal = order_.call.principal,
                                                     .question = query::Question::AboutDashboard,
                                                     .name = order_.key.name,
                                                     .stop = order_.call.stop});
        json.insert(1, std::format(R"("dashboard":{},)", described));
    }
    return json;
}

void Review::requireAnswer(const Resource& resource) {
    try {
        answer(resource, Json::object());
    } catch (const Error& error) {
        if (error.fault() == Fault::InvalidData || error.fault() == Fault::InvalidProject) {
            throw Error(Fault::InvalidRequest, "{} fails on its data: {}", order_.subject(), error.what());
        }
        // Others only say that this question is not for this user, or is too much for one answer.
        if (httpStatus(error.fault()) >= httpStatus(Fault::Overloaded)) {
            throw;
        }
    }
}

void Review::requireSound(const ResourcePtr& resource, const std::set<ResourceKey>& dependents) {
    const project::Resolution& after = apply(resource, dependents);
    if (resource) {
        requireValid(*resource, after);
    }
    requireUnbroken(dependents, after);
    requireDirectoryUnbroken(after);
    if (resource) {
        requireAnswer(*resource);
    }
}

}  // namespace reckoner::editing
