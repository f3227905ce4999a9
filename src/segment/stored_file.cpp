#include "segment/stored_file.h"

#include <cstring>

#include "base/error.h"
#include "base/hash.h"

namespace reckoner::segment {

Section FileBuilder::addBytes(std::string_view bytes) {
    const Section section{.offset = content_.size(), .size = bytes.size()};
    content_ += bytes;
    content_.append((sectionAlignment - (bytes.size() % sectionAlignment)) % sectionAlignment, '\0');
    return section;
}

void FileBuilder::write(const fs::path& path, const Magic& magic, Section root, uint32_t rows) {
    const Trailer trailer{.root = root, .rows = rows, .magic = magic};
    content_.append(reinterpret_cast<const char*>(&trailer), offsetof(Trailer, checksum));
    const uint64_t checksum = hashBytes(content_);
    content_.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
    writeFileAtomically(path, content_, 0444);
}

StoredFile::StoredFile(const fs::path& path, const Magic& magic) : mapped_(path) {
    const std::string_view all = mapped_.bytes();
    if (all.size() >= sizeof trailer_) {
        std::memcpy(&trailer_, all.end() - sizeof trailer_, sizeof trailer_);
    }
    if (trailer_.magic == magic && trailer_.version != formatVersion) {
        throw Error(Fault::InvalidData, "{} has format version {}, not {}", path.native(), trailer_.version,
                    formatVersion);
    }
    if (trailer_.magic != magic ||
        trailer_.checksum != hashBytes(all.substr(0, all.size() - sizeof(uint64_t)))) {
        throw Error(Fault::InvalidData, "{} is damaged", path.native());
    }
}

std::string_view StoredFile::bytes(Section section) const {
    if (section.offset > size() || section.size > size() - section.offset) {
        throw Error(Fault::InvalidData, "a snapshot file names bytes beyond its end");
    }
    return mapped_.bytes().substr(section.offset, section.size);
}

}  // namespace reckoner::segment
