#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "format/deflater.h"
#include "format/output.h"

namespace reckoner::format {

/// Writes a zip archive from front to back, never seeking.
///
/// The archive may be of any size (zip64), but each member is under 4 GiB: readers disagree on how a
/// larger one is marked when its size is not known in advance.
class ZipStream {
public:
    /// The value of a 32-bit field that means "see the zip64 field".
    static constexpr uint64_t narrowLimit = 0xFFFF'FFFF;

    /// Offsets from `zip64From` on are written as zip64.
    explicit ZipStream(ByteSink sink, uint64_t zip64From = narrowLimit)
        : output_(std::move(sink)), zip64From_(zip64From) {}

    /// Ends the current member, if any, and starts another.
    void startMember(std::string name);
    void write(std::string_view bytes);
    /// Of the current member so far, before compression.
    [[nodiscard]] uint64_t memberBytes() const { return members_.back().size; }
    void finish();

private:
    struct Member {
        std::string name;
        uint64_t offset = 0;
        uint64_t size = 0;
        uint64_t packedSize = 0;
        uint64_t checksum = 0;
    };

    void endMember();
    void emit(std::string_view bytes);
    void emitDirectoryEntry(const Member& member);
    void emitDirectoryEnd(uint64_t directoryOffset);

    Output output_;
    uint64_t zip64From_;
    uint64_t offset_ = 0;
    std::vector<Member> members_;
    std::optional<Deflater> deflater_;
    std::string packed_;
};

}  // namespace reckoner::format
