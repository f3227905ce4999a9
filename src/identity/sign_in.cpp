#include "identity/sign_in.h"

#include "base/files.h"
#include "base/text.h"
#include "identity/jwt.h"
#include "identity/password_links.h"
#include "identity/passwords.h"

namespace reckoner::identity {
namespace {

Error wrongPassword() {
    return {Fault::Unauthenticated, "the name or the password is wrong"};
}

bool isPasswordOf(const std::optional<LocalUser>& user, const std::string& password) {
    return passwordMatches(password, user ? user->passwordHash : "") && !user->disabled;
}

/// An admin may have stepped in while the password was being checked.
LocalUser stillTheSame(store::Transaction& transaction, const LocalUser& checked) {
    auto user = findUser(transaction, checked.principal.name);
    if (!user || user->disabled || user->passwordHash != checked.passwordHash) {
        throw wrongPassword();
    }
    return *std::move(user);
}

}  // namespace

SignIn::SignIn(store::Database& database, Gate& gate, Audit& audit, std::string address, std::string cookie)
    : database_(database),
      gate_(gate),
      audit_(audit),
      address_(std::move(address)),
      cookie_(std::move(cookie)) {}

void SignIn::begin(Try& attempt, const std::string& name) {
    // A try that comes too soon does not take the lock that all servers share.
    database_.read([&](store::Transaction& transaction) {
        attempt.user = findUser(transaction, name);
        const bool isKnown = attempt.throttle.knowsName(transaction);
        attempt.auditedName = attempt.user ? attempt.user->principal.name : isKnown ? nameKey(name) : "";
        attempt.throttle.check(transaction);
    });
    database_.write([&](store::Transaction& transaction) { attempt.throttle.count(transaction); });
}

std::optional<Session> SignIn::withLocalPassword(const std::string& name, const std::string& password) {
    Try& attempt = unproven_.emplace(Try{.throttle = {name, address_}});
    try {
        begin(attempt, name);
        if (isPasswordOf(attempt.user, password)) {
            return start([&](store::Transaction& transaction) {
                attempt.throttle.succeed(transaction);
                return stillTheSame(transaction, *attempt.user).principal;
            });
        }
    } catch (const Error& error) {
        auditFailure(attempt.auditedName, byPassword, error);
        throw;
    }
    if (attempt.user) {
        auditFailure(attempt.auditedName, byPassword, wrongPassword());
    }
    return std::nullopt;
}

std::optional<Principal> SignIn::askOutside(const OutsideCheck& outside, const std::string& name,
                                            const std::string& password) {
    try {
        return outside(name, password);
    } catch (const Error& error) {
        if (error.fault() == Fault::Unavailable) {
            database_.write([&](store::Transaction& transaction) {
                unproven_.value().throttle.spareAddress(transaction);
            });
        }
        throw;
    }
}

Session SignIn::withOutsidePassword(const std::string& name, const std::string& password,
                                    const OutsideCheck& outside) {
    const Try& attempt = unproven_.value();
    if (attempt.user) {
        // About nobody, so that its delay or its outage is the same as for any other name.
        askOutside(outside, "nobody-" + uniqueName(), password.empty() ? "" : "none");
        throw wrongPassword();
    }
    try {
        const auto outsider = askOutside(outside, name, password);
        if (!outsider) {
            throw wrongPassword();
        }
        gate_.requireOwnName(*outsider);
        return start([&](store::Transaction& transaction) {
            attempt.throttle.succeed(transaction);
            return *outsider;
        });
    } catch (const Error& error) {
        auditFailure(attempt.auditedName, byPassword, error);
        throw;
    }
}

Session SignIn::withLink(const std::string& code, const std::string& name, const std::string& password) {
    try {
        // A stranger must not be able to have hashes made.
        database_.read([&](store::Transaction& transaction) { ownerOfLink(transaction, code); });
        const std::string hash = hashPassword(password);
        return start([&](store::Transaction& transaction) {
            const std::string owner = ownerOfLink(transaction, code);
            if (owner == firstAdmin) {
                createUser(transaction, authorNamed(name),
                           {.principal = {.name = name, .role = Role::Admin}});
            } else if (!name.empty()) {
                throw Error(Fault::InvalidRequest, "only the first admin's link takes a name");
            }
            const LocalUser user = userNamed(transaction, owner == firstAdmin ? name : owner);
            Throttle(user.principal.name, address_).succeed(transaction);
            return setPassword(transaction, authorNamed(user.principal.name), user, hash);
        });
    } catch (const Error& error) {
        auditFailure("", "link", error);
        throw;
    }
}

Session SignIn::asOutsider(const Principal& principal) {
    try {
        gate_.requireOwnName(principal);
        return start([&](store::Transaction& /*transaction*/) { return principal; });
    } catch (const Error& error) {
        auditFailure(principal.name, principal.method, error);
        throw;
    }
}

Session SignIn::changePassword(const Principal& user, const std::string& current, const std::string& next) {
    if (user.method != byPassword) {
        throw Error(Fault::Forbidden, "only a local user who has signed in with a password can change it");
    }
    Try attempt{.throttle = {user.name, address_}};
    try {
        requireFitPassword(next);
        begin(attempt, user.name);
        if (!isPasswordOf(attempt.user, current)) {
            throw Error(Fault::Forbidden, "the current password is wrong");
        }
        const std::string hash = hashPassword(next);
        return start([&](store::Transaction& transaction) {
            const LocalUser same = stillTheSame(transaction, *attempt.user);
            attempt.throttle.succeed(transaction);
            return setPassword(transaction, authorNamed(user.name), same, hash);
        });
    } catch (const Error& error) {
        AuditEvent event = authorNamed(user.name).event("set-password", "user " + user.name);
        event.outcome = errorCode(error.fault());
        audit_.record(std::move(event));
        throw;
    }
}

Session SignIn::start(const std::function<Principal(store::Transaction&)>& prepare) {
    Session session;
    database_.write([&](store::Transaction& transaction) {
        const Principal principal = prepare(transaction);
        endPresent(transaction);
        session = {.id = addCredential(transaction, principal, gate_.credentials().limits().lifetime, ""),
                   .principal = std::make_shared<const Principal>(principal)};
        Audit::recordIn(
            transaction,
            authorNamed(principal.name)
                .event("sign-in", "", {{"method", principal.method}, {"role", roleName(principal.role)}}));
    });
    gate_.credentials().learn(session.id);
    return session;
}

std::optional<Principal> SignIn::present(store::Transaction& transaction) const {
    const std::vector<store::Value> digest = {digestOf(cookie_)};
    const auto rows =
        cookie_.starts_with(sessionPrefix)
            ? transaction.query("SELECT principal FROM reckoner_credentials WHERE digest = ?", digest)
            : std::vector<store::Row>();
    return rows.empty() ? std::nullopt : std::optional(storedPrincipal(rows.front().text(0)));
}

std::optional<Principal> SignIn::endPresent(store::Transaction& transaction) const {
    auto holder = present(transaction);
    if (holder) {
        transaction.execute("DELETE FROM reckoner_credentials WHERE digest = ?", {digestOf(cookie_)});
        transaction.touch(store::Topic::Credentials);
    }
    return holder;
}

void SignIn::signOut() {
    if (cookie_.starts_with(sessionPrefix)) {
        // A stranger must not be able to take the lock that all servers share.
        bool isKnown = false;
        database_.read([&](store::Transaction& transaction) { isKnown = present(transaction).has_value(); });
        if (!isKnown) {
            return;
        }
        return database_.write([&](store::Transaction& transaction) {
            if (const auto holder = endPresent(transaction)) {
                Audit::recordIn(transaction, authorNamed(holder->name).event("sign-out", ""));
            }
        });
    }
    try {
        audit_.record(authorNamed(gate_.byCookie(cookie_)->name).event("sign-out", ""));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): nobody was signed in.
    }
}

void SignIn::auditFailure(const std::string& name, std::string_view method, const Error& failure) const {
    AuditEvent event = authorNamed(name).event("sign-in", "", {{"method", method}});
    event.outcome = errorCode(failure.fault());
    audit_.record(std::move(event));
}

}  // namespace reckoner::identity
