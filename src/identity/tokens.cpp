#include "identity/tokens.h"

#include <mutex>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "base/time.h"
#include "identity/jwt.h"
#include "identity/key_file.h"

namespace reckoner::identity {
namespace {

constexpr int claimsVersion = 1;
constexpr size_t idBytes = 12;

struct Claims {
    std::shared_ptr<const Principal> principal;
    std::string id;
    /// Seconds since 1970.
    int64_t expiry = 0;
    /// See KeyRecord::userMarks.
    std::string mark;
};

int64_t secondsNow() {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now())
        .time_since_epoch()
        .count();
}

Error foreignToken() {
    return {Fault::Unauthenticated,
            "the token is malformed, or was not signed with this project's current key"};
}

Claims readClaims(std::string_view token, const KeyRecord& record) {
    const auto claims = verifiedClaims(token, record.key);
    if (!claims) {
        throw foreignToken();
    }
    try {
        const auto role = roleNamed(claims->at("role").get<std::string>());
        if (claims->at("ver") != claimsVersion || !role) {
            throw Error(Fault::Unauthenticated, "the token was issued by another version of Reckoner");
        }
        Principal principal{.name = claims->at("sub"), .role = *role};
        claims->at("attrs").get_to(principal.attributes);
        return {.principal = std::make_shared<const Principal>(std::move(principal)),
                .id = claims->at("jti"),
                .expiry = claims->at("exp"),
                .mark = claims->value("mark", "")};
    } catch (const Json::exception&) {
        throw foreignToken();
    }
}

void checkIssuable(const Principal& principal, std::chrono::seconds lifetime) {
    if (lifetime <= std::chrono::seconds(0) || lifetime > std::chrono::years(100)) {
        throw Error(Fault::InvalidRequest, "a token's lifetime must be from 1 second to 100 years");
    }
    if (!isUtf8(principal.name)) {
        throw Error(Fault::InvalidRequest, "the user's name is not UTF-8 text");
    }
    for (const auto& [name, values] : principal.attributes) {
        if (values.empty() || !isUtf8(name) || !std::ranges::all_of(values, isUtf8)) {
            throw Error(Fault::InvalidRequest, "attribute {} needs one or more values, in UTF-8",
                        quote(name));
        }
    }
}

}  // namespace

/// Checks tokens against one version of the key file, and remembers those that passed.
class Tokens::Verifier {
public:
    explicit Verifier(KeyFile file) : file_(std::move(file)) {}

    [[nodiscard]] const KeyFile& file() const { return file_; }

    std::shared_ptr<const Principal> verify(std::string_view token) {
        std::optional<Passed> passed = recall(token);
        if (!passed) {
            passed = check(token);
            remember(token, *passed);
        }
        if (secondsNow() >= passed->expiry) {
            std::string moment;
            appendTimestamp(moment, passed->expiry, 0);
            throw Error(Fault::Unauthenticated, "the token expired at {}Z", moment);
        }
        return std::move(passed->principal);
    }

private:
    struct Passed {
        std::shared_ptr<const Principal> principal;
        int64_t expiry = 0;
    };

    struct TextHash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    [[nodiscard]] Passed check(std::string_view token) const {
        const KeyRecord& record = file_.record();
        const Claims claims = readClaims(token, record);
        const auto mark = record.userMarks.find(claims.principal->name);
        if (record.revokedTokens.contains(claims.id) ||
            (mark != record.userMarks.end() && mark->second != claims.mark)) {
            throw Error(Fault::Unauthenticated, "the token was revoked");
        }
        return {.principal = claims.principal, .expiry = claims.expiry};
    }

    std::optional<Passed> recall(std::string_view token) {
        const std::scoped_lock lock(mutex_);
        const auto found = passed_.find(token);
        return found == passed_.end() ? std::nullopt : std::optional(found->second);
    }

    void remember(std::string_view token, const Passed& passed) {
        constexpr size_t mostRememberedBytes = 2 << 20;
        const std::scoped_lock lock(mutex_);
        if (rememberedBytes_ > mostRememberedBytes) {
            passed_.clear();
            rememberedBytes_ = 0;
        }
        passed_.emplace(token, passed);
        rememberedBytes_ += token.size();
    }

    const KeyFile file_;
    std::mutex mutex_;
    std::unordered_map<std::string, Passed, TextHash, std::equal_to<>> passed_;
    size_t rememberedBytes_ = 0;
};

Tokens::Tokens(fs::path stateFolder) : keyPath_(fs::absolute(stateFolder /= "token-key.json")) {}

std::string Tokens::issue(const Principal& principal, std::chrono::seconds lifetime) {
    checkIssuable(principal, lifetime);
    std::shared_ptr<Verifier> verifier;
    while (!(verifier = currentVerifier())) {
        KeyFile::update(keyPath_, [](KeyRecord&) {});
    }
    const KeyRecord& record = verifier->file().record();
    const int64_t now = secondsNow();
    Json claims = {{"ver", claimsVersion},
                   {"sub", principal.name},
                   {"role", roleName(principal.role)},
                   {"attrs", principal.attributes},
                   {"exp", now + 1 + lifetime.count()},  // `now` is rounded down
                   {"jti", randomText(idBytes)}};
    if (const auto mark = record.userMarks.find(principal.name); mark != record.userMarks.end()) {
        claims["mark"] = mark->second;
    }
    std::string token = signJwt(claims, record.key);
    if (token.size() > mostBytes) {
        throw Error(Fault::TooLarge, "these attributes make a token of {} bytes; the limit is {}",
                    groupedDigits(token.size()), groupedDigits(mostBytes));
    }
    return token;
}

std::shared_ptr<const Principal> Tokens::verify(std::string_view token) {
    const std::shared_ptr<Verifier> verifier = currentVerifier();
    if (!verifier) {
        throw foreignToken();
    }
    return verifier->verify(token);
}

void Tokens::revoke(std::string_view token) {
    KeyFile::update(keyPath_, [&](KeyRecord& record) {
        const Claims claims = readClaims(token, record);
        // Entries outlast their tokens by a day, in case the clock is set back.
        const int64_t longAgo = secondsNow() - secondsPerDay;
        std::erase_if(record.revokedTokens, [&](const auto& entry) { return entry.second < longAgo; });
        record.revokedTokens[claims.id] = claims.expiry;
    });
}

void Tokens::revokeUser(std::string_view name) {
    KeyFile::update(keyPath_,
                    [&](KeyRecord& record) { record.userMarks[std::string(name)] = randomText(idBytes); });
}

std::shared_ptr<Tokens::Verifier> Tokens::currentVerifier() {
    std::shared_ptr<Verifier> verifier = verifier_.load();
    if (!verifier || !verifier->file().isCurrent(keyPath_)) {
        auto file = KeyFile::read(keyPath_);
        verifier = file ? std::make_shared<Verifier>(*std::move(file)) : nullptr;
        verifier_.store(verifier);
    }
    return verifier;
}

}  // namespace reckoner::identity
