#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

namespace reckoner {

namespace fs = std::filesystem;

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    /// Opens with close-on-exec, or throws.
    static Descriptor open(const fs::path& path, int flags, unsigned mode = 0666);

    [[nodiscard]] int get() const { return number_; }
    /// Writes every byte. `name` is for the error.
    void write(std::string_view bytes, std::string_view name) const;
    [[nodiscard]] std::string readToEnd(std::string_view name) const;

private:
    int number_ = -1;
};

std::string readFile(const fs::path& path);
std::optional<std::string> readFileIfPresent(const fs::path& path);

/// A file that appears at its path whole and durable, on `commit`, or not at all.
class AtomicFile {
public:
    explicit AtomicFile(fs::path path, unsigned mode = 0666);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    /// Where the content is until the commit, for a library that writes by path.
    [[nodiscard]] const fs::path& draftPath() const { return draft_; }
    void write(std::string_view bytes);
    void commit();
    /// Commits unless the path already exists, and tells whether it did.
    bool commitIfAbsent();

private:
    void flushContent() const;
    void flushFolder() const;

    fs::path path_;
    fs::path draft_;
    Descriptor file_;
};

void writeFileAtomically(const fs::path& path, std::string_view content, unsigned mode = 0666);

/// A whole file, mapped read-only. The bytes outlast the file's removal.
class MappedFile {
public:
    explicit MappedFile(const fs::path& path);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    [[nodiscard]] std::string_view bytes() const { return bytes_; }

private:
    std::string_view bytes_;
};

/// An exclusive lock between processes and threads. It ends with this object or with the process.
class FileLock {
public:
    /// Waits for the lock. Throws Fault::Cancelled if stopped first.
    explicit FileLock(const fs::path& path, const std::stop_token& stop = {});
    static std::optional<FileLock> tryAcquire(const fs::path& path);

private:
    explicit FileLock(Descriptor file) : file_(std::move(file)) {}

    Descriptor file_;
};

/// A private folder under `parent`, removed with this object. Those left by dead processes go too.
class ScratchFolder {
public:
    explicit ScratchFolder(const fs::path& parent);
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
    std::optional<FileLock> inUse_;
};

/// 16 hexadecimal digits that no other call returns.
std::string uniqueName();

}  // namespace reckoner
