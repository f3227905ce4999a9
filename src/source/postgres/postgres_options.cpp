#include "source/postgres/postgres_options.h"

#include <libpq-fe.h>

namespace reckoner::source::db {
namespace {

using PostgresOptions = std::map<std::string, std::string>;

PostgresOptions chosenOptions(const Account& account) {
    // An empty path would stand for a file in the home folder.
    const std::string noFile = "/dev/null/none";
    const bool verifies = account.tls == Tls::Verify;
    const bool encrypts = account.tls != Tls::Off;
    return {
        {"host", account.host},
        {"port", std::to_string(account.port)},
        {"dbname", account.database},
        {"user", account.user},
        {"password", account.password},
        {"passfile", noFile},
        {"require_auth", verifies ? "none,scram-sha-256,md5,password" : "none,scram-sha-256,md5"},
        {"sslmode", verifies ? "verify-full" : (encrypts ? "require" : "disable")},
        {"sslrootcert", verifies ? account.caFile.native() : noFile},
        {"sslcrl", noFile},
        {"sslcertmode", "disable"},
        {"gssencmode", "disable"},
        {"min_protocol_version", "3.0"},
        {"max_protocol_version", "3.0"},
        {"client_encoding", "UTF8"},
        {"application_name", "reckoner"},
    };
}

/// Gives libpq's built-in default to each option that it would otherwise take from the environment.
void addBuiltInDefaults(PostgresOptions& options) {
    const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> known(PQconninfoParse("", nullptr),
                                                                               PQconninfoFree);
    if (!known) {
        throw std::bad_alloc();
    }
    for (const PQconninfoOption* option = known.get(); option->keyword != nullptr; ++option) {
        // No value means "no service", and a service's file can only fill in what is missing here.
        if (option->envvar != nullptr && std::string_view(option->keyword) != "service") {
            options.try_emplace(option->keyword, option->compiled == nullptr ? "" : option->compiled);
        }
    }
}

}  // namespace

std::string postgresOptionsOf(const Account& account) {
    PostgresOptions options = chosenOptions(account);
    addBuiltInDefaults(options);
    std::string text;
    for (const auto& [keyword, value] : options) {
        text += keyword + "='";
        for (const char c : value) {
            text += c == '\'' || c == '\\' ? std::string{'\\', c} : std::string{c};
        }
        text += "' ";
    }
    return text;
}

}  // namespace reckoner::source::db
