#pragma once

#include "identity/sign_in.h"
#include "server/exchange.h"
#include "server/site.h"

namespace reckoner::server {

/// Runs work that may block on another thread, and responds with what it gives or throws. The work may read
/// the exchange's fields.
void respondLater(Site& site, Exchange& exchange, std::function<Response(Exchange&)> work);
/// The same on any lane, for work that sees to the response itself.
void runLater(query::Lane& lane, Exchange& exchange, std::function<void(Exchange&)> work);

// organisation_handlers.cpp
void listUnits(Site& site, Exchange& exchange);
void addUnits(Site& site, Exchange& exchange);
void changeUnit(Site& site, Exchange& exchange);
void deleteUnit(Site& site, Exchange& exchange);

// accelerator_handlers.cpp
void listAccelerators(Site& site, Exchange& exchange);

// audit_handlers.cpp
void listAudit(Site& site, Exchange& exchange);

// question_handlers.cpp
/// The URL's parameters as text, or null for those that are empty. Throws if one comes twice.
Json parameterObject(const Request& request);
void ask(Site& site, Exchange& exchange, query::Question question);
void explain(Site& site, Exchange& exchange, query::Question question);
void exportRows(Site& site, Exchange& exchange, query::Question question);
void listQueries(Site& site, Exchange& exchange);

// authentication.cpp
/// Sets the exchange's principal, from the request's credentials and whom it views as. Throws if it cannot.
void authenticate(Site& site, Exchange& exchange);
/// Audits it if the request was refused for its credentials or its role.
void auditRefusal(Site& site, const Exchange& exchange, const Error& error);
[[nodiscard]] bool isFromOtherOrigin(const Request& request);
/// For all that a browser's credentials can do, but GET.
void refuseOtherOrigins(const Request& request);
/// As Gate::find, but throws Fault::NotFound.
identity::Principal personNamed(const identity::Gate& gate, std::string_view name);
// resource_handlers.cpp
editing::Call editingCall(Site& site, const Exchange& exchange);
void edit(Site& site, Exchange& exchange, editing::Operation operation);

// upload_handlers.cpp
void uploadFile(Site& site, Exchange& exchange);
void checkUpload(Site& site, Exchange& exchange);

// bookmark_handlers.cpp
void listBookmarks(Site& site, Exchange& exchange);
void addFavourite(Site& site, Exchange& exchange);
void removeFavourite(Site& site, Exchange& exchange);
void noteVisit(Site& site, Exchange& exchange);
void clearRecent(Site& site, Exchange& exchange);

// session.cpp
std::optional<std::string_view> sessionCookieOf(const Site& site, const Request& request);
identity::SignIn signInOf(Site& site, const Exchange& exchange);
/// An empty value removes the cookie.
void setSessionCookie(Response& response, const Site& site, const Request& request, std::string_view value);
void signInByToken(Site& site, Exchange& exchange);
void signInByPassword(Site& site, Exchange& exchange);
void signInByLink(Site& site, Exchange& exchange);
void changePassword(Site& site, Exchange& exchange);
void listSignInWays(Site& site, Exchange& exchange);
void signOut(Site& site, Exchange& exchange);

// oidc_handlers.cpp
void beginOidc(Site& site, Exchange& exchange);
void finishOidc(Site& site, Exchange& exchange);

// user_handlers.cpp
void showMe(Site& site, Exchange& exchange);
void listUsers(Site& site, Exchange& exchange);
void showUser(Site& site, Exchange& exchange);
void addUser(Site& site, Exchange& exchange);
void editUser(Site& site, Exchange& exchange);
void removeUser(Site& site, Exchange& exchange);
void endSessions(Site& site, Exchange& exchange);
void makePasswordLink(Site& site, Exchange& exchange);
void listServiceTokens(Site& site, Exchange& exchange);
void addServiceToken(Site& site, Exchange& exchange);
void removeServiceToken(Site& site, Exchange& exchange);

// embed_handlers.cpp
void makeEmbedToken(Site& site, Exchange& exchange);

// ui_handlers.cpp
Response redirectionToUi(const Site& site, const std::string& fragment = "");
void goToUi(Site& site, Exchange& exchange);
void uiFile(Site& site, Exchange& exchange);

// site_handlers.cpp
void health(Site& site, Exchange& exchange);
void metrics(Site& site, Exchange& exchange);
void openApi(Site& site, Exchange& exchange);

}  // namespace reckoner::server
