#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <random>
#include <thread>

#include "base/error.h"

namespace reckoner {

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        ::close(number_);
    }
}

Descriptor Descriptor::open(const fs::path& path, int flags, unsigned mode) {
    const int number = ::open(path.c_str(), flags | O_CLOEXEC, mode);
    if (number < 0) {
        throwSystemError("open", path.native());
    }
    return Descriptor(number);
}

void Descriptor::write(std::string_view bytes, std::string_view name) const {
    while (!bytes.empty()) {
        const ssize_t written = TEMP_FAILURE_RETRY(::write(number_, bytes.data(), bytes.size()));
        if (written < 0) {
            throwSystemError("write", name);
        }
        bytes.remove_prefix(static_cast<size_t>(written));
    }
}

std::string Descriptor::readToEnd(std::string_view name) const {
    std::string content;
    std::array<char, 1 << 16> buffer;
    while (const ssize_t count = TEMP_FAILURE_RETRY(::read(number_, buffer.data(), buffer.size()))) {
        if (count < 0) {
            throwSystemError("read", name);
        }
        content.append(buffer.data(), static_cast<size_t>(count));
    }
    return content;
}

std::string readFile(const fs::path& path) {
    return Descriptor::open(path, O_RDONLY).readToEnd(path.native());
}

std::optional<std::string> readFileIfPresent(const fs::path& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (file.get() < 0 && errno == ENOENT) {
        return std::nullopt;
    }
    if (file.get() < 0) {
        throwSystemError("open", path.native());
    }
    return file.readToEnd(path.native());
}

AtomicFile::AtomicFile(fs::path path, unsigned mode)
    : path_(std::move(path)), draft_(path_.parent_path() / (".draft-" + uniqueName())) {
    file_ = Descriptor(::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (file_.get() < 0) {
        throwSystemError("create", path_.native());
    }
}

AtomicFile::~AtomicFile() {
    ::unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    file_.write(bytes, path_.native());
}

void AtomicFile::commit() {
    flushContent();
    if (::rename(draft_.c_str(), path_.c_str()) != 0) {
        throwSystemError("replace", path_.native());
    }
    flushFolder();
}

bool AtomicFile::commitIfAbsent() {
    flushContent();
    if (::link(draft_.c_str(), path_.c_str()) != 0) {
        if (errno == EEXIST) {
            return false;
        }
        throwSystemError("create", path_.native());
    }
    flushFolder();
    return true;
}

void AtomicFile::flushContent() const {
    if (::fdatasync(Descriptor::open(draft_, O_RDONLY).get()) != 0) {
        throwSystemError("write", path_.native());
    }
}

void AtomicFile::flushFolder() const {
    ::fsync(Descriptor::open(fs::absolute(path_).parent_path(), O_RDONLY | O_DIRECTORY).get());
}

void writeFileAtomically(const fs::path& path, std::string_view content, unsigned mode) {
    AtomicFile file(path, mode);
    file.write(content);
    file.commit();
}

MappedFile::MappedFile(const fs::path& path) {
    const Descriptor file = Descriptor::open(path, O_RDONLY);
    struct stat status{};
    if (::fstat(file.get(), &status) != 0) {
        throwSystemError("read", path.native());
    }
    const auto size = static_cast<size_t>(status.st_size);
    if (size == 0) {
        return;
    }
    void* address = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
    if (address == MAP_FAILED) {
        throwSystemError("map", path.native());
    }
    bytes_ = {static_cast<const char*>(address), size};
}

MappedFile::~MappedFile() {
    if (!bytes_.empty()) {
        ::munmap(const_cast<char*>(bytes_.data()), bytes_.size());
    }
}

FileLock::FileLock(const fs::path& path, const std::stop_token& stop) {
    while (true) {
        if (auto lock = tryAcquire(path)) {
            file_ = std::move(lock->file_);
            return;
        }
        if (stop.stop_requested()) {
            throw Error(Fault::Cancelled, "stopped while waiting for {}", path.native());
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

std::optional<FileLock> FileLock::tryAcquire(const fs::path& path) {
    Descriptor file = Descriptor::open(path, O_RDWR | O_CREAT);
    if (::flock(file.get(), LOCK_EX | LOCK_NB) == 0) {
        return FileLock(std::move(file));
    }
    if (errno != EWOULDBLOCK) {
        throwSystemError("lock", path.native());
    }
    return std::nullopt;
}

ScratchFolder::ScratchFolder(const fs::path& parent) : path_(parent / uniqueName()) {
    fs::create_directories(parent);
    const FileLock sweeping(parent / "lock");
    for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
        std::error_code ignored;
        if (entry.is_directory(ignored) && FileLock::tryAcquire(entry.path() / "lock")) {
            fs::remove_all(entry.path(), ignored);
        }
    }
    fs::create_directory(path_);
    inUse_.emplace(path_ / "lock");
}

ScratchFolder::~ScratchFolder() {
    try {
        const FileLock sweeping(path_.parent_path() / "lock");
        fs::remove_all(path_);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next process sweeps it
    }
}

std::string uniqueName() {
    std::random_device random;
    return std::format("{:08x}{:08x}", random(), random());
}

}  // namespace reckoner
