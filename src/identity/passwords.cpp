#include "identity/passwords.h"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <memory>
#include <semaphore>

#include "base/error.h"
#include "base/utf8.h"
#include "identity/jwt.h"

namespace reckoner::identity {
namespace {

// The costs that RFC 9106 recommends where memory is limited.
constexpr unsigned passes = 3;
constexpr size_t hashingMemory = 64 << 20;

/// Waits for a turn, which lasts as long as the result.
auto turnToHash() {
    static std::counting_semaphore<> turns(2);
    startSodium();
    turns.acquire();
    const auto release = [](std::counting_semaphore<>* held) { held->release(); };
    return std::unique_ptr<std::counting_semaphore<>, decltype(release)>(&turns);
}

std::string argon2id(std::string_view password) {
    const auto turn = turnToHash();
    std::array<char, crypto_pwhash_argon2id_STRBYTES> hash{};
    if (crypto_pwhash_argon2id_str(hash.data(), password.data(), password.size(), passes, hashingMemory) !=
        0) {
        throw Error(Fault::OutOfResources, "there is not enough memory to hash a password");
    }
    return hash.data();
}

}  // namespace

void requireFitPassword(std::string_view password) {
    constexpr int fewestCharacters = 12;
    constexpr int mostCharacters = 256;
    const auto characters = std::ranges::count_if(password, startsCharacter);
    if (characters < fewestCharacters || characters > mostCharacters) {
        throw Error(Fault::InvalidRequest, "a password must have from {} to {} characters", fewestCharacters,
                    mostCharacters);
    }
}

std::string hashPassword(std::string_view password) {
    requireFitPassword(password);
    return argon2id(password);
}

bool passwordMatches(std::string_view password, const std::string& hash) {
    if (hash.empty()) {
        argon2id(password);
        return false;
    }
    const auto turn = turnToHash();
    return crypto_pwhash_argon2id_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

}  // namespace reckoner::identity
