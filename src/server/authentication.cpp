#include "base/text.h"
#include "identity/outside/gateway.h"
#include "server/handlers.h"
#include "server/routes.h"

namespace reckoner::server {
namespace {

constexpr std::string_view viewAsHeader = "reckoner-view-as";

/// Null unless the request names a user in the gateway's header.
identity::PrincipalPtr userOfGateway(identity::Gateway* gateway, const Request& request) {
    const size_t names = gateway == nullptr ? 0 : request.countHeaders(gateway->userHeader());
    if (names == 0) {
        return nullptr;
    }
    if (names > 1 || request.countHeaders(gateway->secretHeader()) > 1) {
        throw Error(Fault::Unauthenticated,
                    "a header of the gateway is repeated: it must replace those that clients send");
    }
    refuseOtherOrigins(request);
    return gateway->userNamed(request.header(gateway->userHeader()), request.header(gateway->secretHeader()));
}

/// Null unless another system vouches for this very request.
identity::PrincipalPtr outsiderOf(const identity::Outside* outside, const Request& request) {
    if (outside == nullptr || !outside->vouchesForRequests()) {
        return nullptr;
    }
    const auto token = request.bearerToken();
    return token ? outside->bearer(*token) : userOfGateway(outside->gateway(), request);
}

identity::PrincipalPtr holderOf(Site& site, const Request& request) {
    if (auto outsider = outsiderOf(site.backoffice.outside, request)) {
        site.gate.requireOwnName(*outsider);
        return outsider;
    }
    if (const auto token = request.bearerToken()) {
        return site.gate.byBearer(*token);
    }
    if (const auto cookie = sessionCookieOf(site, request)) {
        refuseOtherOrigins(request);
        return site.gate.byCookie(*cookie);
    }
    throw Error(Fault::Unauthenticated,
                "sign in, or send the header `Authorization: Bearer TOKEN`; `reckoner token` prints a token");
}

bool hasCredentials(const Site& site, const Request& request) {
    const identity::Outside* outside = site.backoffice.outside;
    const identity::Gateway* gateway = outside == nullptr ? nullptr : outside->gateway();
    return request.bearerToken() || sessionCookieOf(site, request) ||
           (gateway != nullptr && request.countHeaders(gateway->userHeader()) > 0);
}

/// A route that is not known to change nothing is taken to change something.
bool onlyReads(const Route& route) {
    const auto isUnder = [&](std::string_view start) { return route.path.starts_with(start); };
    const auto questions = {"/query", "/reports/", "/dashboards/", "/models/", "/sql"};
    return route.method == "GET" || (route.method == "POST" && (std::ranges::any_of(questions, isUnder) ||
                                                                route.path.ends_with("/preview")));
}

identity::PrincipalPtr viewedBy(const identity::Principal& actor, const std::string& name, const Site& site,
                                const Route& route) {
    if (actor.role != identity::Role::Admin || actor.embedding) {
        throw Error(Fault::Forbidden, "only an admin may view as another user");
    }
    if (!onlyReads(route)) {
        throw Error(Fault::Forbidden, "nothing can be changed while viewing as another user");
    }
    auto viewed = std::make_shared<identity::Principal>(personNamed(site.gate, name));
    viewed->actor = identity::actorName(actor);
    return viewed;
}

void viewAs(Site& site, Exchange& exchange) {
    const std::string name = percentDecode(exchange.request.header(viewAsHeader));
    identity::AuditEvent event{
        .action = "view-as",
        .subject = "user " + name,
        .detail = jsonText({{"method", exchange.route->method}, {"route", exchange.route->path}}),
        .address = exchange.address};
    try {
        exchange.principal = viewedBy(*exchange.principal, name, site, *exchange.route);
        site.backoffice.audit->record(std::move(event).by(*exchange.principal));
    } catch (const Error& error) {
        event.outcome = errorCode(error.fault());
        site.backoffice.audit->record(std::move(event).by(*exchange.principal));
        throw;
    }
}

}  // namespace

// A browser adds the cookie to requests that other pages make too, and SameSite lets through those from
// another port or subdomain. It also says where each request comes from; other clients say nothing.
void refuseOtherOrigins(const Request& request) {
    if (request.method != "GET" && request.method != "HEAD" && isFromOtherOrigin(request)) {
        throw Error(
            Fault::Forbidden,
            "signing in and the session cookie work only from this server's own pages; send a bearer token");
    }
}

bool isFromOtherOrigin(const Request& request) {
    const std::string_view fetchSite = request.header("sec-fetch-site");
    const std::string_view origin = request.header("origin");
    // "none" is the user's own doing: a typed address, a bookmark, or a link in another program.
    return fetchSite.empty()
               ? !origin.empty() && !origin.ends_with(std::format("://{}", request.header("host")))
               : fetchSite != "same-origin" && (fetchSite != "none" || request.method != "GET");
}

identity::Principal personNamed(const identity::Gate& gate, std::string_view name) {
    auto person = gate.find(name);
    if (!person) {
        throw Error(Fault::NotFound, "there is no local user, and nobody in the directory, named {}",
                    quote(name));
    }
    return *std::move(person);
}

void auditRefusal(Site& site, const Exchange& exchange, const Error& error) {
    const bool isRefusal = error.fault() == Fault::Unauthenticated || error.fault() == Fault::Forbidden;
    if (!isRefusal || exchange.route == nullptr || !hasCredentials(site, exchange.request)) {
        return;
    }
    identity::AuditEvent event{.action = "refuse",
                               .subject = std::format("{} {}", exchange.route->method, exchange.route->path),
                               .outcome = std::string(errorCode(error.fault())),
                               .address = exchange.address};
    if (exchange.principal) {
        event.user = identity::actorName(*exchange.principal);
        event.actor = exchange.principal->actor;
    }
    site.backoffice.audit->record(std::move(event));
}

void authenticate(Site& site, Exchange& exchange) {
    exchange.principal = holderOf(site, exchange.request);
    if (exchange.request.countHeaders(viewAsHeader) > 0) {
        viewAs(site, exchange);
    }
}

}  // namespace reckoner::server
