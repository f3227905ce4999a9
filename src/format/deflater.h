#pragma once

#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's

namespace reckoner::format {

/// Compresses one stream of any length, for speed rather than size.
class Deflater {
public:
    enum class Framing { Raw, Gzip };

    explicit Deflater(Framing framing);
    Deflater(const Deflater&) = delete;
    Deflater& operator=(const Deflater&) = delete;
    ~Deflater();

    /// Appends whatever output is ready, which may be none.
    void add(std::string& out, std::string_view bytes);
    void finish(std::string& out);

private:
    void run(std::string& out, std::string_view bytes, int flush);

    std::unique_ptr<z_stream_s> stream_;
};

}  // namespace reckoner::format
