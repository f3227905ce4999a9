#pragma once

#include "segment/text_list.h"

namespace reckoner::segment {

/// Gives each distinct value an id, in the order that they are first seen.
class TextPool {
public:
    uint32_t intern(std::string_view value);
    /// Interns many values at once, which lets their memory accesses overlap.
    void internAll(std::span<const std::string_view> values, std::span<uint32_t> ids);

    /// Valid until the next value is added.
    [[nodiscard]] TextList values() const { return values_.list(); }
    [[nodiscard]] uint32_t size() const { return values().size(); }
    [[nodiscard]] size_t memoryBytes() const;

private:
    static constexpr uint32_t vacant = ~0U;

    struct Slot {
        uint32_t hash = 0;
        uint32_t id = vacant;
    };

    [[nodiscard]] size_t slotOf(std::string_view value, uint32_t hash) const;
    uint32_t intern(std::string_view value, uint32_t hash);
    void grow();

    std::vector<Slot> slots_ = std::vector<Slot>(64);
    TextListBuilder values_;
};

}  // namespace reckoner::segment
