#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

/// Turns plain structs into bytes and back, for state that only this build reads again. A struct takes
/// part by listing its fields in `members()`. Thousands of files' records load in a few milliseconds.
namespace reckoner::source::archive {

template <typename T>
void write(std::string& out, const T& value) {
    if constexpr (std::is_scalar_v<T>) {
        out.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
        write(out, static_cast<uint32_t>(value.size()));
        out += value;
    } else if constexpr (requires { value.size(); }) {
        write(out, static_cast<uint32_t>(value.size()));
        for (const auto& item : value) {
            write(out, item);
        }
    } else if constexpr (requires { value.has_value(); }) {
        write(out, value.has_value());
        if (value) {
            write(out, *value);
        }
    } else {
        std::apply([&](const auto&... member) { (write(out, member), ...); }, value.members());
    }
}

template <typename... Values>
std::string bytesOf(const Values&... values) {
    std::string bytes;
    (write(bytes, values), ...);
    return bytes;
}

/// Takes a value off the front of `in`, which must be what `write` gave: verify a checksum first.
template <typename T>
void read(std::string_view& in, T& value) {
    if constexpr (std::is_scalar_v<T>) {
        in.copy(reinterpret_cast<char*>(&value), sizeof value);
        in.remove_prefix(sizeof value);
    } else if constexpr (requires { value.size(); }) {
        uint32_t size = 0;
        read(in, size);
        if constexpr (std::is_same_v<T, std::string>) {
            value = in.substr(0, size);
            in.remove_prefix(size);
        } else {
            value.resize(size);
            for (auto& item : value) {
                read(in, item);
            }
        }
    } else if constexpr (requires { value.has_value(); }) {
        bool present = false;
        read(in, present);
        if (present) {
            read(in, value.emplace());
        }
    } else {
        std::apply([&](auto&... member) { (read(in, member), ...); }, value.members());
    }
}

}  // namespace reckoner::source::archive
