#include "identity/key_file.h"

#include <fcntl.h>

#include "base/error.h"
#include "identity/jwt.h"

namespace reckoner::identity {
namespace {

constexpr int keyFileVersion = 1;
constexpr size_t keyBytes = 32;

KeyRecord parseKeyRecord(const std::string& content, const fs::path& path) {
    // Clients that have not signed in see this message, so it leaves out the folder.
    const auto unusable = [&](std::string_view why) {
        return Error(Fault::Unavailable,
                     "{} in the state folder {}, so no token is accepted; restore it, or delete it and issue "
                     "new tokens",
                     path.filename().native(), why);
    };
    try {
        const Json document = Json::parse(content);
        if (document.at("version") != keyFileVersion) {
            throw unusable("was written by another version of Reckoner");
        }
        KeyRecord record;
        document.at("key").get_to(record.key);
        document.at("revokedTokens").get_to(record.revokedTokens);
        document.at("userMarks").get_to(record.userMarks);
        if (record.key.size() < keyBytes) {
            throw unusable("has a key that is too short");
        }
        return record;
    } catch (const Json::exception&) {
        throw unusable("is damaged");
    }
}

auto versionOf(const struct stat& status) {
    return std::tuple(status.st_dev, status.st_ino, status.st_size, status.st_ctim.tv_sec,
                      status.st_ctim.tv_nsec);
}

}  // namespace

std::optional<KeyFile> KeyFile::read(const fs::path& path) {
    KeyFile keys;
    keys.file_ = Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (keys.file_.get() < 0 && errno == ENOENT) {
        return std::nullopt;
    }
    if (keys.file_.get() < 0 || ::fstat(keys.file_.get(), &keys.status_) != 0) {
        throwSystemError("read", path.filename().native());
    }
    keys.record_ = parseKeyRecord(keys.file_.readToEnd(path.filename().native()), path);
    return keys;
}

void KeyFile::update(const fs::path& path, const std::function<void(KeyRecord&)>& change) {
    fs::create_directories(path.parent_path());
    const FileLock lock(fs::path(path).replace_extension("lock"));
    const auto existing = read(path);
    KeyRecord record = existing ? existing->record() : KeyRecord{.key = randomText(keyBytes)};
    change(record);
    const Json document = {{"version", keyFileVersion},
                           {"key", record.key},
                           {"revokedTokens", record.revokedTokens},
                           {"userMarks", record.userMarks}};
    writeFileAtomically(path, jsonText(document, 2) + '\n', 0600);
}

bool KeyFile::isCurrent(const fs::path& path) const {
    struct stat now{};
    return ::stat(path.c_str(), &now) == 0 && versionOf(now) == versionOf(status_);
}

}  // namespace reckoner::identity
