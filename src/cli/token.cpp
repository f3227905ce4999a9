#include "base/text.h"
#include "base/time.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "identity/tokens.h"
#include "project/folder.h"

namespace reckoner::cli {
namespace {

identity::Principal principalOf(const TokenOptions& options) {
    const auto role = identity::roleNamed(options.role);
    if (!role) {
        throw Error(Fault::InvalidRequest, "--role must be viewer, editor or admin{}",
                    options.role.empty() ? "" : ", not " + quote(options.role));
    }
    identity::Principal principal{.name = options.user, .role = *role};
    for (const std::string& attribute : options.attributes) {
        const size_t equals = attribute.find('=');
        if (equals == 0 || equals == std::string::npos || !isUtf8(attribute)) {
            throw Error(Fault::InvalidRequest, "--attr takes KEY=VALUE in UTF-8, not {}", quote(attribute));
        }
        principal.attributes[attribute.substr(0, equals)].push_back(attribute.substr(equals + 1));
    }
    return principal;
}

}  // namespace

void token(const std::string& folder, const TokenOptions& options) {
    identity::Tokens tokens(project::Folder(folder).state());
    if (options.revoked) {
        tokens.revoke(*options.revoked);
    }
    if (options.revokedUser) {
        tokens.revokeUser(*options.revokedUser);
    }
    if (options.revoked || options.revokedUser) {
        return;
    }
    const auto lifetime = parseDuration(options.lifetime);
    if (lifetime < std::chrono::seconds(1)) {
        throw Error(Fault::InvalidRequest,
                    "--expires takes a span such as \"12 hours\" or \"90 days\", not {}",
                    quote(options.lifetime));
    }
    printResult(tokens.issue(principalOf(options), std::chrono::floor<std::chrono::seconds>(*lifetime)));
}

}  // namespace reckoner::cli
