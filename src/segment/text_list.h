#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace reckoner::segment {

/// A view of values laid end to end. `offsets` has one more entry than there are values.
struct TextList {
    std::span<const uint32_t> offsets;
    std::string_view text;

    [[nodiscard]] uint32_t size() const {
        return offsets.empty() ? 0 : static_cast<uint32_t>(offsets.size() - 1);
    }
    std::string_view operator[](uint32_t id) const {
        return {text.data() + offsets[id], offsets[id + 1] - offsets[id]};
    }
};

}  // namespace reckoner::segment
