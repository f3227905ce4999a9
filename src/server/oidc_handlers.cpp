#include "base/text.h"
#include "identity/jwt.h"
#include "identity/outside/oidc.h"
#include "server/handlers.h"
#include "source/remote/url.h"

namespace reckoner::server {
namespace {

identity::Oidc& oidcOf(const Site& site) {
    identity::Oidc* oidc = site.backoffice.outside == nullptr ? nullptr : site.backoffice.outside->oidc();
    if (oidc == nullptr) {
        throw Error(Fault::NotFound, "OpenID Connect is not set up: see signIn.oidc in reckoner.yaml");
    }
    return *oidc;
}

/// A path on this site, encoded so that it is only that in a URL, a header or a page.
std::string pathOnSite(const Site& site, std::string_view next) {
    constexpr size_t mostBytes = 2000;
    std::string encoded = source::percentEncoded(next, "/?#&=%+,:");
    const std::string path = percentDecoded(encoded.substr(0, encoded.find_first_of("?#"))) + '/';
    if (!next.starts_with(site.options.basePath + '/') || next.starts_with("//") || next.contains('\\') ||
        path.contains("/../") || path.contains("/./") || encoded.size() > mostBytes) {
        throw Error(Fault::InvalidRequest,
                    "`next` must be a path on this server, such as {}/ui/, of at most {} bytes",
                    site.options.basePath, mostBytes);
    }
    return encoded;
}

/// Holds an attempt's seed and where to go after it. It is named for the state, so that tabs do not collide.
class AttemptCookie {
public:
    AttemptCookie(const identity::Oidc& oidc, std::string_view state)
        : isSecure_(asciiLower(oidc.settings().redirectUrl).starts_with("https:")),
          // With this prefix, a neighbouring host cannot plant an attempt of its own.
          name_(std::format("{}reckoner_oidc_{}", isSecure_ ? "__Host-" : "",
                            source::percentEncoded(state.substr(0, 8)))) {}

    [[nodiscard]] std::string_view in(const Request& request) const {
        return request.cookie(name_).value_or("");
    }

    /// An empty value removes it. It is Lax, since the browser comes back from another site.
    void set(Response& response, std::string_view value) const {
        response.addHeader("Set-Cookie",
                           std::format("{}={}; Path=/; HttpOnly; SameSite=Lax; Max-Age={}{}", name_, value,
                                       value.empty() ? 0 : 600, isSecure_ ? "; Secure" : ""));
    }

private:
    bool isSecure_;
    std::string name_;
};

/// After a redirect the browser would still be arriving from the provider's site, and hold the session's
/// Strict cookie back. From a page of ours it sends it.
Response pageLeadingTo(std::string_view path) {
    std::string url;
    for (const char c : path) {
        url += c == '&' ? "&amp;" : std::string(1, c);
    }
    Response response{
        .contentType = "text/html; charset=utf-8",
        .body = std::format(R"(<!doctype html><html lang="en"><title>Signed in</title>)"
                            R"(<meta http-equiv="refresh" content="0; url={0}"><a href="{0}">Continue</a>)",
                            url)};
    response.addHeader("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
    response.addHeader("Referrer-Policy", "no-referrer");
    return response;
}

std::optional<std::string> formValue(const Request& request, std::string_view name) {
    const auto all = request.queryParameters();
    const auto found = std::ranges::find(all, name, [](const auto& parameter) { return parameter.first; });
    return found == all.end() ? std::nullopt : std::optional(found->second);
}

identity::Principal provenByOidc(const Site& site, const Exchange& callback,
                                 const identity::OidcAttempt& attempt, const identity::SignIn& signIn) {
    const Request& request = callback.request;
    try {
        const auto code = formValue(request, "code");
        if (!code) {
            throw Error(Fault::Unauthenticated, "the provider did not sign you in: {}",
                        quote(formValue(request, "error").value_or("it gave no code")));
        }
        return site.backoffice.outside->admitted(
            "oidc", oidcOf(site).finish(attempt, *code, formValue(request, "iss"), callback.stopToken()));
    } catch (const Error& error) {
        signIn.auditFailure("", "oidc", error);
        throw;
    }
}

}  // namespace

void beginOidc(Site& site, Exchange& exchange) {
    identity::Oidc& oidc = oidcOf(site);
    const std::string next =
        pathOnSite(site, formValue(exchange.request, "next").value_or(site.options.basePath + "/ui/"));
    runLater(site.askingProviders, exchange, [&oidc, next](Exchange& asked) {
        const auto attempt = identity::OidcAttempt::begin();
        Response response{.status = 303, .contentType = "text/plain"};
        response.addHeader("Location", oidc.authorizationUrl(attempt, asked.stopToken()));
        AttemptCookie(oidc, attempt.state())
            .set(response, attempt.seed + '.' + identity::encodeBase64Url(next));
        asked.respond(std::move(response));
    });
}

void finishOidc(Site& site, Exchange& exchange) {
    identity::Oidc& oidc = oidcOf(site);
    const std::string state = formValue(exchange.request, "state").value_or("");
    const AttemptCookie cookie(oidc, state);
    const std::string_view kept = cookie.in(exchange.request);
    const size_t dot = kept.find('.');
    const identity::OidcAttempt attempt{.seed = std::string(kept.substr(0, dot))};
    if (dot == std::string_view::npos || !identity::equalInConstantTime(state, attempt.state())) {
        throw Error(Fault::Unauthenticated,
                    "this browser began no such sign-in at this host in the last ten minutes: begin again");
    }
    const std::string next = pathOnSite(site, identity::decodeBase64Url(kept.substr(dot + 1)).value_or(""));
    runLater(site.askingProviders, exchange, [&site, cookie, attempt, next](Exchange& asked) {
        identity::SignIn signIn = signInOf(site, asked);
        const identity::Session session = signIn.asOutsider(provenByOidc(site, asked, attempt, signIn));
        Response response = pageLeadingTo(next);
        setSessionCookie(response, site, asked.request, session.id);
        cookie.set(response, "");
        asked.respond(std::move(response));
    });
}

}  // namespace reckoner::server
