#include "format/deflater.h"

#include <zlib.h>

#include <array>

namespace reckoner::format {

Deflater::Deflater(Framing framing) : stream_(std::make_unique<z_stream>()) {
    constexpr int memoryLevel = 8;
    const int windowBits = framing == Framing::Raw ? -MAX_WBITS : MAX_WBITS + 16;
    if (deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, windowBits, memoryLevel, Z_DEFAULT_STRATEGY) !=
        Z_OK) {
        throw std::bad_alloc();
    }
}

Deflater::~Deflater() {
    deflateEnd(stream_.get());
}

void Deflater::add(std::string& out, std::string_view bytes) {
    // zlib counts in 32 bits.
    constexpr size_t step = 1 << 30;
    for (size_t start = 0; start < bytes.size(); start += step) {
        run(out, bytes.substr(start, step), Z_NO_FLUSH);
    }
}

void Deflater::finish(std::string& out) {
    run(out, {}, Z_FINISH);
}

void Deflater::run(std::string& out, std::string_view bytes, int flush) {
    std::array<char, 32 << 10> buffer;
    stream_->next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream_->avail_in = static_cast<uInt>(bytes.size());
    do {
        stream_->next_out = reinterpret_cast<Bytef*>(buffer.data());
        stream_->avail_out = buffer.size();
        deflate(stream_.get(), flush);
        out.append(buffer.data(), buffer.size() - stream_->avail_out);
    } while (stream_->avail_out == 0);
}

}  // namespace reckoner::format
