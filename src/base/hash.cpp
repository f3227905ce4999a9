#include "base/hash.h"

#include <xxhash.h>

#include <format>

namespace reckoner {

uint64_t hashBytes(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

Fingerprint& Fingerprint::add(std::string_view bytes) {
    add(bytes.size());
    input_ += bytes;
    return *this;
}

Fingerprint& Fingerprint::add(uint64_t number) {
    input_.append(reinterpret_cast<const char*>(&number), sizeof number);
    return *this;
}

std::string Fingerprint::hex() const {
    const XXH128_hash_t digest = XXH3_128bits(input_.data(), input_.size());
    return std::format("{:016x}{:016x}", digest.high64, digest.low64);
}

}  // namespace reckoner
