#include "base/text.h"
#include "server/handlers.h"
#include "server/person_request.h"

namespace reckoner::server {
namespace {

/// With `__Host-`, a neighbouring host cannot plant a session of its own. Such a cookie is for every path, so
/// its name tells apart the servers that share a host.
std::string sessionCookieName(const Site& site, const Request& request) {
    if (!request.isSecure()) {
        return "reckoner_session";
    }
    std::string name = "__Host-reckoner_session" + site.options.basePath;
    std::ranges::replace(name, '/', '!');
    return name;
}

/// With who has signed in, and their cookie.
void respondWithSession(const Site& site, Exchange& exchange, const identity::Session& session) {
    Response response{.body = jsonText(identity::personJson(*session.principal))};
    setSessionCookie(response, site, exchange.request, session.id);
    exchange.respond(std::move(response));
}

/// A crowd of guessers holds up no other route.
void signInLater(Site& site, Exchange& exchange, std::function<void(identity::SignIn, Exchange&)> work) {
    refuseOtherOrigins(exchange.request);
    runLater(site.signingIn, exchange, [&site, work = std::move(work)](Exchange& asked) {
        try {
            work(signInOf(site, asked), asked);
        } catch (const identity::Throttled& throttled) {
            Response response = errorResponse(throttled);
            response.headers = std::format("Retry-After: {}\r\n", throttled.wait.count());
            asked.respond(std::move(response));
        }
    });
}

identity::PrincipalPtr holderOfLink(Site& site, const Request& request, const std::string& token) {
    constexpr size_t mostCookieBytes = 4096;
    if (token.starts_with(identity::sessionPrefix)) {
        throw Error(Fault::Unauthenticated, "a session cannot be handed on in a link");
    }
    auto holder = site.gate.byCookie(token);
    if (sessionCookieName(site, request).size() + token.size() >= mostCookieBytes) {
        throw Error(Fault::TooLarge,
                    "this token has too many attributes for a browser's cookie; send it as a bearer token");
    }
    return holder;
}

}  // namespace

std::optional<std::string_view> sessionCookieOf(const Site& site, const Request& request) {
    return request.cookie(sessionCookieName(site, request));
}

identity::SignIn signInOf(Site& site, const Exchange& exchange) {
    return {*site.backoffice.catalog, site.gate, *site.backoffice.audit, exchange.address,
            std::string(sessionCookieOf(site, exchange.request).value_or(""))};
}

void setSessionCookie(Response& response, const Site& site, const Request& request, std::string_view value) {
    response.addHeader(
        "Set-Cookie",
        std::format("{}={}; Path={}/; HttpOnly; SameSite=Strict{}{}", sessionCookieName(site, request), value,
                    request.isSecure() ? "" : site.options.basePath, request.isSecure() ? "; Secure" : "",
                    value.empty() ? "; Max-Age=0" : ""));
}

void signInByToken(Site& site, Exchange& exchange) {
    const auto token = exchange.request.queryParameter("token");
    if (!token) {
        throw Error(Fault::Unauthenticated, "the URL must hold a token, as in /signin?token=TOKEN");
    }
    try {
        exchange.principal = holderOfLink(site, exchange.request, *token);
    } catch (const Error& error) {
        signInOf(site, exchange).auditFailure("", "token", error);
        throw;
    }
    if (isFromOtherOrigin(exchange.request)) {
        // Another site could sign the user in as someone of its own choosing, so our page asks them first.
        return exchange.respond(redirectionToUi(site, "#token=" + *token));
    }
    site.backoffice.audit->record(authorOf(exchange).event(
        "sign-in", "", {{"method", "token"}, {"role", roleName(exchange.principal->role)}}));
    Response response = redirectionToUi(site);
    setSessionCookie(response, site, exchange.request, *token);
    exchange.respond(std::move(response));
}

void signInByPassword(Site& site, Exchange& exchange) {
    signInLater(site, exchange, [&site](identity::SignIn signIn, Exchange& asked) {
        const Json body = bodyWith(asked, {"name", "password"});
        const std::string name = requiredText(body, "name");
        const std::string password = requiredText(body, "password");
        if (const auto session = signIn.withLocalPassword(name, password)) {
            return respondWithSession(site, asked, *session);
        }
        runLater(site.askingProviders, asked, [&site, signIn, name, password](Exchange& same) mutable {
            const auto askLdap = [&](const std::string& user, const std::string& secret) {
                const identity::Outside* outside = site.backoffice.outside;
                return outside == nullptr ? std::nullopt
                                          : outside->checkPassword(user, secret, same.stopToken());
            };
            respondWithSession(site, same, signIn.withOutsidePassword(name, password, askLdap));
        });
    });
}

void signInByLink(Site& site, Exchange& exchange) {
    signInLater(site, exchange, [&site](identity::SignIn signIn, Exchange& asked) {
        const Json body = bodyWith(asked, {"code", "name", "password"});
        respondWithSession(site, asked,
                           signIn.withLink(requiredText(body, "code"),
                                           body.contains("name") ? requiredText(body, "name") : "",
                                           requiredText(body, "password")));
    });
}

void changePassword(Site& site, Exchange& exchange) {
    signInLater(site, exchange, [&site](identity::SignIn signIn, Exchange& asked) {
        const Json body = bodyWith(asked, {"current", "password"});
        respondWithSession(site, asked,
                           signIn.changePassword(*asked.principal, requiredText(body, "current"),
                                                 requiredText(body, "password")));
    });
}

void listSignInWays(Site& site, Exchange& exchange) {
    const identity::Outside* outside = site.backoffice.outside;
    exchange.respond({.body = jsonText({{"oidc", outside != nullptr && outside->oidc() != nullptr}})});
}

void signOut(Site& site, Exchange& exchange) {
    refuseOtherOrigins(exchange.request);
    runLater(site.signingIn, exchange, [&site](Exchange& asked) {
        Response response{.body = "{}"};
        try {
            signInOf(site, asked).signOut();
        } catch (const Error& error) {
            response = errorResponse(error);
        }
        // Even if the session could not be ended, this browser must not keep it.
        setSessionCookie(response, site, asked.request, "");
        asked.respond(std::move(response));
    });
}

}  // namespace reckoner::server
