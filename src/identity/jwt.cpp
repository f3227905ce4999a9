#include "identity/jwt.h"

#include <sodium.h>

#include "base/error.h"

namespace reckoner::identity {
namespace {

constexpr int urlSafe = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

const unsigned char* asBytes(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

void startSodium() {
    if (sodium_init() < 0) {
        throw Error(Fault::Internal, "cannot start libsodium");
    }
}

std::string encodePart(std::string_view bytes) {
    std::string text(sodium_base64_encoded_len(bytes.size(), urlSafe), '\0');
    sodium_bin2base64(text.data(), text.size(), asBytes(bytes), bytes.size(), urlSafe);
    text.pop_back();
    return text;
}

/// Gives something other than an object if the part is malformed.
Json decodePart(std::string_view text) {
    std::vector<unsigned char> bytes(text.size() + 1);
    size_t size = 0;
    if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size, nullptr,
                          urlSafe) != 0) {
        return nullptr;
    }
    return Json::parse(bytes.data(), bytes.data() + size, nullptr, false);
}

std::string signatureOf(std::string_view content, std::string_view key) {
    startSodium();
    std::string digest(crypto_auth_hmacsha256_BYTES, '\0');
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, asBytes(key), key.size());
    crypto_auth_hmacsha256_update(&state, asBytes(content), content.size());
    crypto_auth_hmacsha256_final(&state, reinterpret_cast<unsigned char*>(digest.data()));
    return encodePart(digest);
}

}  // namespace

std::string signJwt(const Json& claims, std::string_view key) {
    const std::string content =
        encodePart(R"({"alg":"HS256","typ":"JWT"})") + '.' + encodePart(claims.dump());
    return content + '.' + signatureOf(content, key);
}

std::optional<Json> verifiedClaims(std::string_view token, std::string_view key) {
    if (std::ranges::count(token, '.') != 2) {
        return std::nullopt;
    }
    const std::string_view content = token.substr(0, token.rfind('.'));
    const std::string_view signature = token.substr(content.size() + 1);
    const std::string expected = signatureOf(content, key);
    if (signature.size() != expected.size() ||
        sodium_memcmp(signature.data(), expected.data(), expected.size()) != 0) {
        return std::nullopt;
    }
    Json header = decodePart(content.substr(0, content.find('.')));
    Json claims = decodePart(content.substr(content.find('.') + 1));
    if (!header.is_object() || header["alg"] != "HS256" || !claims.is_object()) {
        return std::nullopt;
    }
    return claims;
}

std::string randomText(size_t bytes) {
    startSodium();
    std::string random(bytes, '\0');
    randombytes_buf(random.data(), random.size());
    return encodePart(random);
}

}  // namespace reckoner::identity
