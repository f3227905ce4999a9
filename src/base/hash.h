#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace reckoner {

/// XXH3. Stable across releases, so stored checksums may use it.
uint64_t hashBytes(std::string_view bytes);

/// A 128-bit digest of a sequence of values, which names a version of something. Not cryptographic.
class Fingerprint {
public:
    Fingerprint& add(std::string_view bytes);
    Fingerprint& add(uint64_t number);

    /// 32 hexadecimal digits.
    [[nodiscard]] std::string hex() const;

private:
    std::string input_;
};

}  // namespace reckoner
