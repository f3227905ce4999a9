#pragma once

#include <span>

#include "base/files.h"
#include "segment/layout.h"

namespace reckoner::segment {

/// Assembles a file of aligned sections.
class FileBuilder {
public:
    template <typename Items>
    Section add(const Items& items) {
        return addBytes(
            {reinterpret_cast<const char*>(std::data(items)), std::size(items) * sizeof items[0]});
    }

    /// Appends the trailer, and writes the file atomically.
    void write(const fs::path& path, const Magic& magic, Section root, uint32_t rows);

private:
    Section addBytes(std::string_view bytes);

    std::string content_;
};

/// A mapped file whose version and checksum are right. Opening any other throws Fault::InvalidData.
class StoredFile {
public:
    StoredFile(const fs::path& path, const Magic& magic);

    template <typename Item>
    [[nodiscard]] std::span<const Item> items(Section section) const {
        return {reinterpret_cast<const Item*>(bytes(section).data()), section.size / sizeof(Item)};
    }

    [[nodiscard]] std::string_view bytes(Section section) const;
    [[nodiscard]] const Trailer& trailer() const { return trailer_; }
    [[nodiscard]] size_t size() const { return mapped_.bytes().size(); }

private:
    MappedFile mapped_;
    Trailer trailer_;
};

}  // namespace reckoner::segment
