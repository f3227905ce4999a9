#include "server/routes.h"

#include <array>

#include "base/cancellation.h"
#include "base/log.h"
#include "base/text.h"
#include "identity/awaited.h"
#include "server/cors.h"
#include "server/handlers.h"

namespace reckoner::server {
namespace {

constexpr TimeLimit exportLimit{.span = &Options::exportTime, .setting = "limits.exportTime"};

using enum query::Question;

template <auto Handler, auto Asked>
void with(Site& site, Exchange& exchange) {
    Handler(site, exchange, Asked);
}

// Each is also described in openapi.json and docs/api.md.
constexpr auto routeTable = std::to_array<Route>({
    {"POST", "/query", Access::Viewer, with<ask, Query>},
    {"POST", "/reports/{name}", Access::Embedded, with<ask, Report>},
    {"POST", "/dashboards/{name}", Access::Embedded, with<ask, Dashboard>},
    {"POST", "/models/{name}/values", Access::Embedded, with<ask, Values>},
    {"POST", "/reports/{name}/values", Access::Embedded, with<ask, ReportValues>},
    {"POST", "/models/{name}/rows", Access::Viewer, with<ask, Detail>},
    {"POST", "/query/export", Access::Viewer, with<exportRows, Query>, exportLimit},
    {"POST", "/reports/{name}/export", Access::Embedded, with<exportRows, Report>, exportLimit},
    {"POST", "/models/{name}/rows/export", Access::Viewer, with<exportRows, Detail>, exportLimit},
    {"POST", "/sql", Access::Editor, with<ask, Sql>},
    {"POST", "/sql/export", Access::Editor, with<exportRows, Sql>, exportLimit},
    {"POST", "/query/explain", Access::Admin, with<explain, Query>},
    {"POST", "/reports/{name}/explain", Access::Admin, with<explain, Report>},
    {"POST", "/dashboards/{name}/explain", Access::Admin, with<explain, Dashboard>},
    {"GET", "/reports", Access::Viewer, with<ask, Reports>},
    {"GET", "/models", Access::Viewer, with<ask, Models>},
    {"GET", "/dashboards", Access::Viewer, with<ask, Dashboards>},
    {"GET", "/datasets", Access::Editor, with<ask, Datasets>},
    {"GET", "/reports/{name}", Access::Embedded, with<ask, AboutReport>},
    {"GET", "/dashboards/{name}", Access::Embedded, with<ask, AboutDashboard>},
    {"GET", "/datasets/{name}", Access::Editor, with<ask, AboutDataset>},
    {"GET", "/queries", Access::Admin, listQueries},
    {"GET", "/accelerators", Access::Admin, listAccelerators},
    {"GET", "/grants", Access::Admin, with<edit, editing::listGrants>},
    {"GET", "/audit", Access::Admin, listAudit},
    {"GET", "/resources", Access::Editor, with<edit, editing::listResources>},
    {"GET", "/resources/{kind}/{name}", Access::Editor, with<edit, editing::getResource>},
    {"GET", "/resources/{kind}/{name}/draft", Access::Editor, with<edit, editing::getDraft>},
    {"PUT", "/resources/{kind}/{name}/draft", Access::Editor, with<edit, editing::putDraft>},
    {"DELETE", "/resources/{kind}/{name}/draft", Access::Editor, with<edit, editing::deleteDraft>},
    {"POST", "/resources/{kind}/{name}/preview", Access::Editor, with<edit, editing::preview>},
    {"GET", "/resources/{kind}/{name}/dependents", Access::Editor, with<edit, editing::listDependents>},
    {"POST", "/resources/{kind}/{name}/publish", Access::Editor, with<edit, editing::publish>},
    {"GET", "/resources/{kind}/{name}/versions", Access::Editor, with<edit, editing::listVersions>},
    {"GET", "/resources/{kind}/{name}/versions/{version}", Access::Editor, with<edit, editing::getVersion>},
    {"GET", "/resources/{kind}/{name}/compare", Access::Editor, with<edit, editing::compare>},
    {"POST", "/resources/{kind}/{name}/rollback", Access::Editor, with<edit, editing::rollBack>},
    {"POST", "/resources/{kind}/{name}/archive", Access::Editor, with<edit, editing::archive>},
    {"POST", "/resources/{kind}/{name}/restore", Access::Editor, with<edit, editing::restore>},
    {"POST", "/resources/{kind}/{name}/settle", Access::Admin, with<edit, editing::settle>},
    {"POST", "/uploads", Access::Editor, uploadFile, exportLimit, true},
    {"GET", "/uploads/check", Access::Editor, checkUpload},
    {"GET", "/metrics", Access::Viewer, metrics},
    {"GET", "/units", Access::Admin, listUnits},
    {"POST", "/units", Access::Admin, addUnits},
    {"PATCH", "/units/{id}", Access::Admin, changeUnit},
    {"DELETE", "/units/{id}", Access::Admin, deleteUnit},
    {"GET", "/openapi.json", Access::Viewer, openApi},
    {"GET", "/health", Access::Public, health},
    {"GET", "/me", Access::Viewer, showMe},
    {"POST", "/me/password", Access::Viewer, changePassword},
    {"GET", "/me/bookmarks", Access::Viewer, listBookmarks},
    {"PUT", "/me/favourites/{kind}/{name}", Access::Viewer, addFavourite},
    {"DELETE", "/me/favourites/{kind}/{name}", Access::Viewer, removeFavourite},
    {"POST", "/me/recent/{kind}/{name}", Access::Viewer, noteVisit},
    {"DELETE", "/me/recent", Access::Viewer, clearRecent},
    {"POST", "/embed-tokens", Access::Viewer, makeEmbedToken},
    {"GET", "/users", Access::Admin, listUsers},
    {"POST", "/users", Access::Admin, addUser},
    {"GET", "/users/{name}", Access::Admin, showUser},
    {"PATCH", "/users/{name}", Access::Admin, editUser},
    {"DELETE", "/users/{name}", Access::Admin, removeUser},
    {"POST", "/users/{name}/link", Access::Admin, makePasswordLink},
    {"DELETE", "/users/{name}/sessions", Access::Admin, endSessions},
    {"GET", "/service-tokens", Access::Admin, listServiceTokens},
    {"POST", "/service-tokens", Access::Admin, addServiceToken},
    {"DELETE", "/service-tokens/{id}", Access::Admin, removeServiceToken},
    {"GET", "/signin", Access::Public, signInByToken},
    {"POST", "/signin", Access::Public, signInByPassword},
    {"POST", "/signin/link", Access::Public, signInByLink},
    {"GET", "/signin/oidc", Access::Public, beginOidc},
    {"GET", "/signin/oidc/callback", Access::Public, finishOidc},
    {"GET", "/signin/ways", Access::Public, listSignInWays},
    {"POST", "/signout", Access::Public, signOut},
    {"GET", "/", Access::Public, goToUi},
    {"GET", "/ui", Access::Public, goToUi},
    {"GET", "/ui/", Access::Public, uiFile},
    {"GET", "/ui/{file}", Access::Public, uiFile},
});

/// Removes a leading `/segment` from the path, and returns the segment.
std::string_view takeSegment(std::string_view& path) {
    const std::string_view segment = path.substr(1, path.find('/', 1) - 1);
    path.remove_prefix(segment.size() + 1);
    return segment;
}

/// The parts of the path that stand for the pattern's parameters, if it matches.
std::optional<std::vector<std::string_view>> matchPath(std::string_view pattern, std::string_view path) {
    std::vector<std::string_view> parameters;
    while (!pattern.empty() && !path.empty()) {
        const std::string_view wanted = takeSegment(pattern);
        const std::string_view given = takeSegment(path);
        if (wanted.starts_with('{') && !given.empty()) {
            parameters.push_back(given);
        } else if (wanted != given) {
            return std::nullopt;
        }
    }
    return pattern.empty() && path.empty() ? std::optional(std::move(parameters)) : std::nullopt;
}

std::string_view pathUnderBase(std::string_view path, std::string_view base) {
    if (path == base) {
        return "/";
    }
    if (!path.starts_with(base) || path[base.size()] != '/') {
        throw Error(Fault::NotFound, "nothing is at {}; every route starts with {}/", quote(path), base);
    }
    return path.substr(base.size());
}

/// Sets the route and its parameters, or returns the methods that the path does allow.
std::vector<std::string> findRoute(std::string_view path, Exchange& exchange) {
    const std::string_view method = exchange.request.method;
    std::vector<std::string> allowed;
    for (const Route& route : routeTable) {
        const auto parameters = matchPath(route.path, path);
        if (parameters && route.method == (method == "HEAD" ? "GET" : method)) {
            exchange.route = &route;
            std::ranges::transform(*parameters, std::back_inserter(exchange.parameters), percentDecode);
            return {};
        }
        if (parameters) {
            allowed.emplace_back(route.method == "GET" ? "GET, HEAD" : route.method);
        }
    }
    return allowed;
}

Response noRoute(const Request& request, std::span<const std::string> allowed) {
    if (allowed.empty()) {
        return errorResponse({Fault::NotFound, "nothing is at {}", quote(request.path)});
    }
    const std::string methods = join(allowed, ", ");
    Response response = errorResponse({Fault::MethodNotAllowed, "{} takes {}, not {}", quote(request.path),
                                       methods, quote(request.method)});
    response.addHeader("Allow", methods);
    return response;
}

void requireAccess(const Route& route, const identity::Principal& principal) {
    using identity::Role;
    if (principal.embedding && route.access != Access::Embedded) {
        throw Error(Fault::Forbidden, "an embed token reaches only its {}", principal.embedding->kind);
    }
    if (route.access == Access::Admin && principal.role != Role::Admin) {
        throw Error(Fault::Forbidden, "only an admin may use {} {}", route.method, route.path);
    }
    if (route.access == Access::Editor && principal.role == Role::Viewer) {
        throw Error(Fault::Forbidden, "only an editor or an admin may use {} {}", route.method, route.path);
    }
}

/// Whether it holds one of our secrets or a JWT, as when a token is given in place of its id.
bool holdsSecret(std::string_view parameter) {
    constexpr size_t shortestSecret = 32;
    constexpr auto starts = std::to_array<std::string_view>(
        {identity::serviceTokenPrefix, identity::sessionPrefix, "rkl_", "eyJ"});
    return std::ranges::any_of(starts, [&](std::string_view start) {
        const size_t at = parameter.find(start);
        const bool startsWord = at == 0 || (at != std::string_view::npos &&
                                            std::isalpha(static_cast<unsigned char>(parameter[at - 1])) == 0);
        return startsWord && parameter.size() - at >= shortestSecret;
    });
}

Json textOrNull(std::string_view text) {
    constexpr size_t mostLoggedBytes = 1000;
    return text.empty() ? Json() : Json(text.substr(0, mostLoggedBytes));
}

}  // namespace

std::span<const Route> routes() {
    return routeTable;
}

bool admit(Site& site, Exchange& exchange) {
    if (auto answer = preflight(site.options.corsOrigins, exchange.request)) {
        exchange.respond(*std::move(answer));
        return true;
    }
    try {
        const auto allowed = findRoute(pathUnderBase(exchange.request.path, site.options.basePath), exchange);
        if (exchange.route == nullptr) {
            exchange.respond(noRoute(exchange.request, allowed));
        } else if (exchange.route->access != Access::Public) {
            authenticate(site, exchange);
            requireAccess(*exchange.route, *exchange.principal);
        }
    } catch (const identity::Awaited&) {
        exchange.parameters.clear();
        return false;
    } catch (const std::exception&) {
        const Error error = currentError();
        auditRefusal(site, exchange, error);
        exchange.respond(errorResponse(error));
    }
    return true;
}

void dispatch(Site& site, Exchange& exchange) {
    try {
        exchange.route->handler(site, exchange);
    } catch (const std::exception&) {
        exchange.respond(errorResponse(currentError()));
    }
}

void respondLater(Site& site, Exchange& exchange, std::function<Response(Exchange&)> work) {
    runLater(site.waiting, exchange,
             [work = std::move(work)](Exchange& asked) { asked.respond(work(asked)); });
}

void runLater(query::Lane& lane, Exchange& exchange, std::function<void(Exchange&)> work) {
    const bool queued = lane.submit([shared = exchange.shared_from_this(), work = std::move(work)] {
        try {
            throwIfStopped(shared->stopToken());
            work(*shared);
        } catch (...) {
            shared->respond(errorResponse(currentError()));
        }
    });
    if (!queued) {
        throw Error(Fault::Overloaded, "too many requests are waiting: try again shortly");
    }
}

std::string_view routePathOf(const Exchange& exchange) {
    return exchange.route == nullptr ? "none" : exchange.route->path;
}

void logExchange(const Exchange& exchange, const Response& outcome, std::chrono::nanoseconds elapsed) {
    // The query string can hold a token, and the message for a client's mistake can quote its criteria.
    const bool ourFault = outcome.status >= 500;
    const bool named =
        exchange.principal && !exchange.parameters.empty() && !holdsSecret(exchange.parameters.back());
    logEvent(
        ourFault ? LogLevel::Error : LogLevel::Info, "request",
        {{"user", exchange.principal ? Json(exchange.principal->name) : Json()},
         {"address", textOrNull(exchange.address)},
         {"actor", exchange.principal ? textOrNull(exchange.principal->actor) : Json()},
         {"method", textOrNull(exchange.request.method)},
         {"route", routePathOf(exchange)},
         {"name", named ? textOrNull(exchange.parameters.back()) : Json()},
         {"status", outcome.status},
         {"ms", static_cast<double>(std::chrono::round<std::chrono::microseconds>(elapsed).count()) / 1000},
         {"servedBy", textOrNull(outcome.servedBy)},
         {"rows", outcome.rows},
         {"error", outcome.error
                       ? textOrNull(ourFault ? outcome.error->what() : errorCode(outcome.error->fault()))
                       : Json()}});
}

}  // namespace reckoner::server
