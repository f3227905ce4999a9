#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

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

/// Lays values end to end.
class TextListBuilder {
public:
    void add(std::string_view value) {
        if (text_.size() + value.size() > UINT32_MAX) {
            throw Error(Fault::OutOfResources, "a few rows of one column hold more than 4 GB of text");
        }
        text_ += value;
        offsets_.push_back(static_cast<uint32_t>(text_.size()));
    }

    /// Valid until the next value is added.
    [[nodiscard]] TextList list() const { return {.offsets = offsets_, .text = text_}; }

private:
    std::vector<uint32_t> offsets_ = {0};
    std::string text_;
};

}  // namespace reckoner::segment
