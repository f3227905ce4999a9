#include "segment/text_pool.h"

#include <array>

#include "base/hash.h"

namespace reckoner::segment {
namespace {

uint32_t hashOf(std::string_view value) {
    return static_cast<uint32_t>(hashBytes(value));
}

}  // namespace

uint32_t TextPool::intern(std::string_view value) {
    return intern(value, hashOf(value));
}

void TextPool::internAll(std::span<const std::string_view> values, std::span<uint32_t> ids) {
    constexpr size_t stride = 32;
    std::array<uint32_t, stride> hashes{};
    for (size_t start = 0; start < values.size(); start += stride) {
        const size_t count = std::min(stride, values.size() - start);
        for (size_t i = 0; i < count; ++i) {
            hashes[i] = hashOf(values[start + i]);
            __builtin_prefetch(&slots_[hashes[i] & (slots_.size() - 1)]);
        }
        for (size_t i = 0; i < count; ++i) {
            ids[start + i] = intern(values[start + i], hashes[i]);
        }
    }
}

size_t TextPool::memoryBytes() const {
    return (slots_.size() * sizeof(Slot)) + values().offsets.size_bytes() + values().text.size();
}

size_t TextPool::slotOf(std::string_view value, uint32_t hash) const {
    const TextList known = values();
    size_t at = hash & (slots_.size() - 1);
    while (slots_[at].id != vacant && (slots_[at].hash != hash || known[slots_[at].id] != value)) {
        at = (at + 1) & (slots_.size() - 1);
    }
    return at;
}

uint32_t TextPool::intern(std::string_view value, uint32_t hash) {
    Slot& slot = slots_[slotOf(value, hash)];
    if (slot.id != vacant) {
        return slot.id;
    }
    const uint32_t id = size();
    values_.add(value);
    slot = {.hash = hash, .id = id};
    if (size_t{size()} * 2 > slots_.size()) {
        grow();
    }
    return id;
}

void TextPool::grow() {
    std::vector<Slot> larger(slots_.size() * 4);
    for (const Slot& slot : slots_) {
        if (slot.id == vacant) {
            continue;
        }
        size_t at = slot.hash & (larger.size() - 1);
        while (larger[at].id != vacant) {
            at = (at + 1) & (larger.size() - 1);
        }
        larger[at] = slot;
    }
    slots_ = std::move(larger);
}

}  // namespace reckoner::segment
