#include "identity/password_links.h"
#include "identity/passwords.h"
#include "identity/service_tokens.h"
#include "identity/users.h"
#include "semantic/request_json.h"
#include "server/handlers.h"
#include "server/person_request.h"

namespace reckoner::server {
namespace {

using CatalogWork = std::function<Json(store::Transaction&, const Exchange&)>;

Response answerFromCatalog(Site& site, const Exchange& exchange, const CatalogWork& work) {
    Response response;
    const auto run = [&](store::Transaction& transaction) {
        response.body = jsonText(work(transaction, exchange));
    };
    exchange.route->method == "GET" ? site.backoffice.catalog->read(run)
                                    : site.backoffice.catalog->write(run);
    return response;
}

/// Responds with what the work gives, once its transaction has committed.
void inCatalog(Site& site, Exchange& exchange, CatalogWork work) {
    respondLater(site, exchange, [&site, work = std::move(work)](const Exchange& asked) {
        return answerFromCatalog(site, asked, work);
    });
}

void applyUser(const Json& body, identity::LocalUser& user) {
    applyPerson(body, user.principal);
    user.disabled = semantic::flagAt(body, "disabled", user.disabled);
}

}  // namespace

void showMe(Site& site, Exchange& exchange) {
    const identity::Principal& me = *exchange.principal;
    Json shown = identity::personJson(me);
    shown["method"] = me.method;
    shown["actor"] = me.actor.empty() ? Json() : Json(me.actor);
    shown["timeZone"] = site.options.timeZone;
    shown["exportByDefault"] = site.options.exportByDefault;
    exchange.respond({.body = jsonText(shown)});
}

void listUsers(Site& site, Exchange& exchange) {
    inCatalog(site, exchange, [](store::Transaction& transaction, const Exchange& /*asked*/) {
        Json users = Json::array();
        std::ranges::transform(identity::allUsers(transaction), std::back_inserter(users),
                               identity::userJson);
        return Json{{"users", users}};
    });
}

void showUser(Site& site, Exchange& exchange) {
    inCatalog(site, exchange, [](store::Transaction& transaction, const Exchange& asked) {
        return identity::userJson(identity::userNamed(transaction, asked.parameters.front()));
    });
}

void addUser(Site& site, Exchange& exchange) {
    respondLater(site, exchange, [&site](const Exchange& asked) {
        const Json body =
            bodyWith(asked, {"name", "password", "role", "groups", "unit", "attributes", "disabled"});
        identity::LocalUser user{.principal = {.name = requiredText(body, "name")}};
        applyUser(body, user);
        if (semantic::member(body, "password") != nullptr) {
            user.passwordHash = identity::hashPassword(requiredText(body, "password"));
        }
        return answerFromCatalog(site, asked,
                                 [&](store::Transaction& transaction, const Exchange& /*asked*/) {
                                     identity::createUser(transaction, authorOf(asked), user);
                                     return identity::userJson(user);
                                 });
    });
}

void editUser(Site& site, Exchange& exchange) {
    inCatalog(site, exchange, [](store::Transaction& transaction, const Exchange& asked) {
        identity::LocalUser user = identity::userNamed(transaction, asked.parameters.front());
        applyUser(bodyWith(asked, {"role", "groups", "unit", "attributes", "disabled"}), user);
        identity::updateUser(transaction, authorOf(asked), user);
        return identity::userJson(user);
    });
}

void removeUser(Site& site, Exchange& exchange) {
    inCatalog(site, exchange, [](store::Transaction& transaction, const Exchange& asked) {
        identity::deleteUser(transaction, authorOf(asked), asked.parameters.front());
        return Json::object();
    });
}

void endSessions(Site& site, Exchange& exchange) {
    inCatalog(site, exchange, [](store::Transaction& transaction, const Exchange& asked) {
        return Json{{"ended", identity::endSessions(transaction, authorOf(asked), asked.parameters.front())}};
    });
}

void makePasswordLink(Site& site, Exchange& exchange) {
    inCatalog(site, exchange, [&site](store::Transaction& transaction, const Exchange& asked) {
        const auto link = identity::makeLink(transaction, authorOf(asked), asked.parameters.front());
        return Json{{"path", site.options.basePath + link.path},
                    {"code", link.code},
                    {"expiresAt", identity::momentText(link.endsAt)}};
    });
}

void listServiceTokens(Site& site, Exchange& exchange) {
    inCatalog(site, exchange, [](store::Transaction& transaction, const Exchange& /*asked*/) {
        return Json{{"serviceTokens", identity::allServiceTokens(transaction)}};
    });
}

void addServiceToken(Site& site, Exchange& exchange) {
    inCatalog(site, exchange, [](store::Transaction& transaction, const Exchange& asked) {
        const Json body = bodyWith(asked, {"name", "role", "groups", "unit", "attributes", "expires"});
        identity::Principal holder{.name = requiredText(body, "name")};
        applyPerson(body, holder);
        return identity::createServiceToken(transaction, authorOf(asked), std::move(holder),
                                            lifetimeIn(body, std::chrono::days(90)));
    });
}

void removeServiceToken(Site& site, Exchange& exchange) {
    inCatalog(site, exchange, [](store::Transaction& transaction, const Exchange& asked) {
        identity::revokeServiceToken(transaction, authorOf(asked), asked.parameters.front());
        return Json::object();
    });
}

}  // namespace reckoner::server
