#pragma once

#include <duckdb.h>

#include <memory>
#include <string>
#include <type_traits>

namespace reckoner::duck {

template <auto Destroy>
struct Destroyer {
    template <typename Pointer>
    void operator()(Pointer handle) const {
        Destroy(&handle);
    }
};

/// Owns one of the C API's handles.
template <typename Pointer, auto Destroy>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Destroyer<Destroy>>;

using LogicalType = Handle<duckdb_logical_type, duckdb_destroy_logical_type>;
using Chunk = Handle<duckdb_data_chunk, duckdb_destroy_data_chunk>;

/// Copies and frees text that the C API allocated.
inline std::string takeText(const char* text) {
    std::string copy = text == nullptr ? "" : text;
    duckdb_free(const_cast<char*>(text));
    return copy;
}

inline std::string_view bytesOf(const duckdb_string_t& text) {
    const uint32_t size = text.value.inlined.length;
    return {size <= sizeof text.value.inlined.inlined ? text.value.inlined.inlined : text.value.pointer.ptr,
            size};
}

}  // namespace reckoner::duck
