#pragma once

#include "identity/gate.h"
#include "identity/throttle.h"
#include "identity/users.h"

namespace reckoner::identity {

struct Session {
    /// The secret, for the cookie.
    std::string id;
    PrincipalPtr principal;
};

/// Starts and ends the sessions of one client. Every method blocks, and audits what happened.
class SignIn {
public:
    /// Asks another system about a name and a password. Nothing if they are wrong.
    using OutsideCheck = std::function<std::optional<Principal>(const std::string&, const std::string&)>;

    /// `cookie` is what the client has now, or empty. A new session ends that one.
    SignIn(store::Database& database, Gate& gate, Audit& audit, std::string address, std::string cookie);

    /// Nothing unless it is a local user's. Then `withOutsidePassword` must follow. Throws Throttled.
    std::optional<Session> withLocalPassword(const std::string& name, const std::string& password);
    /// Throws the same whatever is wrong, and whether or not the name is a local user's. It may wait for the
    /// other system, to which a local user's name and password never go.
    Session withOutsidePassword(const std::string& name, const std::string& password,
                                const OutsideCheck& outside);
    /// Sets the password of the link's user. `name` is that of the first admin, and else empty.
    Session withLink(const std::string& code, const std::string& name, const std::string& password);
    /// For someone whom the system in `principal.method` has vouched for.
    Session asOutsider(const Principal& principal);

    /// Ends all of a local user's sessions, and starts one.
    Session changePassword(const Principal& user, const std::string& current, const std::string& next);
    void signOut();

    /// For a failure elsewhere. `name` may be empty.
    void auditFailure(const std::string& name, std::string_view method, const Error& failure) const;

private:
    /// A try at a password, which has been counted.
    struct Try {
        Throttle throttle;
        std::optional<LocalUser> user;
        /// Empty unless the name is somebody's: anything else may be a password in the wrong box.
        std::string auditedName;
    };

    void begin(Try& attempt, const std::string& name);
    std::optional<Principal> askOutside(const OutsideCheck& outside, const std::string& name,
                                        const std::string& password);
    /// `prepare` runs in the session's transaction, and says whose it is.
    Session start(const std::function<Principal(store::Transaction&)>& prepare);
    /// Whose session the client has.
    std::optional<Principal> present(store::Transaction& transaction) const;
    /// Gives whose it was.
    std::optional<Principal> endPresent(store::Transaction& transaction) const;
    [[nodiscard]] Author authorNamed(std::string name) const {
        return {.user = std::move(name), .address = address_};
    }

    store::Database& database_;
    Gate& gate_;
    Audit& audit_;
    std::string address_;
    std::string cookie_;
    /// Between the two steps of signing in by password.
    std::optional<Try> unproven_;
};

}  // namespace reckoner::identity
