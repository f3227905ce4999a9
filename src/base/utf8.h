#pragma once

namespace reckoner {

/// Whether a byte of UTF-8 is the first of its character.
constexpr bool startsCharacter(unsigned char byte) {
    return (byte & 0xC0U) != 0x80;
}

}  // namespace reckoner
