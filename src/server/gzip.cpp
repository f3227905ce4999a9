#include "server/gzip.h"

#include <libdeflate.h>

#include <memory>

namespace reckoner::server {

void markGzipped(Response& response) {
    response.addHeader("Content-Encoding", "gzip");
    response.addHeader("Vary", "Accept-Encoding");
}

void gzipBody(Response& response) {
    constexpr int fastestLevel = 1;
    thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)>
        compressor(libdeflate_alloc_compressor(fastestLevel), libdeflate_free_compressor);
    if (!compressor) {
        throw std::bad_alloc();
    }
    const std::string& body = response.body;
    std::string packed;
    packed.resize_and_overwrite(
        libdeflate_gzip_compress_bound(compressor.get(), body.size()), [&](char* out, size_t room) {
            return libdeflate_gzip_compress(compressor.get(), body.data(), body.size(), out, room);
        });
    response.body = std::move(packed);
    markGzipped(response);
}

}  // namespace reckoner::server
