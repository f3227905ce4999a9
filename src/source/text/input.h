#pragma once

#include "source/files/reader.h"
#include "source/text/decoder.h"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's

namespace reckoner::source {

/// The most that one row, line or value may take.
constexpr size_t longestRecord = 64 << 20;

/// A file's bytes, inflated if it is gzip.
class ByteInput {
public:
    explicit ByteInput(const ReadJob& job);

    [[nodiscard]] bool isGzip() const;
    /// Appends the next bytes, and tells whether there were any.
    bool read(std::string& bytes, unsigned most = 1 << 20);

private:
    const ReadJob& job_;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

/// A file that can be read at any offset: the job's own or, if that is gzip, a temporary copy.
class PlainFile {
public:
    explicit PlainFile(const ReadJob& job);

    [[nodiscard]] const fs::path& path() const { return path_; }
    /// The first four bytes, or as many as there are.
    [[nodiscard]] const std::string& head() const { return head_; }

private:
    fs::path path_;
    std::string head_;
    std::optional<AtomicFile> copy_;
};

/// Throws if this many bytes from so few compressed ones can only be meant to exhaust the machine.
void refuseBomb(const ReadJob& job, uint64_t compressed, uint64_t inflated);

/// A window on a file's text, as UTF-8 with no byte-order mark.
class TextInput {
public:
    explicit TextInput(const ReadJob& job);

    /// What has been read and not yet consumed. It lasts until `readMore`.
    [[nodiscard]] std::string_view text() const { return std::string_view(text_).substr(consumed_); }
    void consume(size_t bytes) { consumed_ += bytes; }
    /// Extends the window, unless the file has ended. `line` is where the window starts, for messages.
    bool readMore(uint64_t line);

private:
    const ReadJob& job_;
    ByteInput bytes_;
    Decoder decoder_;
    std::string undecoded_;
    std::string text_;
    size_t consumed_ = 0;
    bool started_ = false;
};

}  // namespace reckoner::source
