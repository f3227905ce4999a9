#include "format/zip_stream.h"

#include <zlib.h>

#include "base/error.h"

// The records are those of PKWARE's APPNOTE.TXT, section 4.3.

namespace reckoner::format {
namespace {

constexpr uint64_t plainZipVersion = 20;
constexpr uint64_t zip64Version = 45;

/// Little-endian fields.
struct ZipRecord {
    std::string bytes;

    ZipRecord& number(int size, uint64_t value) {
        for (int i = 0; i < size; ++i) {
            bytes += static_cast<char>(value >> (8 * i));
        }
        return *this;
    }

    /// The fields that a member's header and its directory entry share, up to the checksum.
    ZipRecord& method(uint64_t version) {
        constexpr uint64_t sizesFollowData = 1 << 3;
        constexpr uint64_t firstOfJanuary1980 = (1 << 5) | 1;
        return number(2, version)
            .number(2, sizesFollowData)
            .number(2, Z_DEFLATED)
            .number(2, 0)
            .number(2, firstOfJanuary1980);
    }

    ZipRecord& sizes(uint64_t checksum, uint64_t packedSize, uint64_t size) {
        return number(4, checksum).number(4, packedSize).number(4, size);
    }
};

}  // namespace

void ZipStream::startMember(std::string name) {
    endMember();
    ZipRecord header{"PK\3\4"};
    header.method(plainZipVersion).sizes(0, 0, 0).number(2, name.size()).number(2, 0);
    header.bytes += name;
    members_.push_back({.name = std::move(name), .offset = offset_});
    emit(header.bytes);
    deflater_.emplace(Deflater::Framing::Raw);
}

void ZipStream::write(std::string_view bytes) {
    if (bytes.empty()) {
        return;
    }
    Member& member = members_.back();
    member.size += bytes.size();
    member.checksum = crc32_z(member.checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    packed_.clear();
    deflater_->add(packed_, bytes);
    member.packedSize += packed_.size();
    emit(packed_);
}

void ZipStream::finish() {
    endMember();
    const uint64_t directoryOffset = offset_;
    for (const Member& member : members_) {
        emitDirectoryEntry(member);
    }
    emitDirectoryEnd(directoryOffset);
    output_.finish();
}

void ZipStream::endMember() {
    if (!deflater_) {
        return;
    }
    Member& member = members_.back();
    packed_.clear();
    deflater_->finish(packed_);
    deflater_.reset();
    member.packedSize += packed_.size();
    if (std::max(member.size, member.packedSize) >= narrowLimit) {
        throw Error(Fault::TooLarge, "{} would be over 4 GiB; export in another format", member.name);
    }
    emit(packed_);
    emit(ZipRecord{"PK\7\x08"}.sizes(member.checksum, member.packedSize, member.size).bytes);
}

void ZipStream::emit(std::string_view bytes) {
    offset_ += bytes.size();
    output_.write(bytes);
}

void ZipStream::emitDirectoryEntry(const Member& member) {
    const bool wide = member.offset >= zip64From_;
    const uint64_t version = wide ? zip64Version : plainZipVersion;
    ZipRecord extra;
    if (wide) {
        extra.number(2, 1).number(2, sizeof member.offset).number(8, member.offset);
    }
    ZipRecord entry{"PK\1\2"};
    entry.number(2, version).method(version).sizes(member.checksum, member.packedSize, member.size);
    entry.number(2, member.name.size()).number(2, extra.bytes.size());
    entry.number(2, 0).number(2, 0).number(2, 0).number(4, 0);  // comment, disk and attributes
    entry.number(4, wide ? narrowLimit : member.offset);
    emit(entry.bytes + member.name + extra.bytes);
}

void ZipStream::emitDirectoryEnd(uint64_t directoryOffset) {
    const uint64_t directorySize = offset_ - directoryOffset;
    const uint64_t narrowCount = std::min<uint64_t>(members_.size(), 0xFFFF);
    const bool wide = directoryOffset >= zip64From_ || narrowCount == 0xFFFF;
    if (wide) {
        constexpr uint64_t bytesAfterLength = 44;
        ZipRecord end{"PK\6\6"};
        end.number(8, bytesAfterLength).number(2, zip64Version).number(2, zip64Version).number(8, 0);
        end.number(8, members_.size()).number(8, members_.size());
        end.number(8, directorySize).number(8, directoryOffset);
        emit(end.bytes + ZipRecord{"PK\6\7"}.number(4, 0).number(8, offset_).number(4, 1).bytes);
    }
    ZipRecord end{"PK\5\6"};
    end.number(4, 0).number(2, narrowCount).number(2, narrowCount).number(4, directorySize);
    emit(end.number(4, wide ? narrowLimit : directoryOffset).number(2, 0).bytes);
}

}  // namespace reckoner::format
