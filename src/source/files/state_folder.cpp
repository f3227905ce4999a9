#include "source/files/state_folder.h"

#include <fcntl.h>

#include <ranges>
#include <set>

#include "base/hash.h"
#include "source/files/archive.h"

namespace reckoner::source {
namespace {

/// Raise it with any change to what is stored, or to how files are read or profiled.
constexpr uint64_t stateVersion = 3;

std::string sealOf(std::string_view content) {
    return archive::bytesOf(stateVersion, hashBytes(content));
}

/// Lists of names are stored with a NUL after each.
std::set<std::string> readNames(const fs::path& path) {
    const std::string content = readFileIfPresent(path).value_or("");
    std::set<std::string> names;
    for (size_t start = 0, end = 0; (end = content.find('\0', start)) != std::string::npos; start = end + 1) {
        names.insert(content.substr(start, end - start));
    }
    return names;
}

std::string namesText(const std::set<std::string>& names) {
    std::string text;
    for (const std::string& name : names) {
        text += name + '\0';
    }
    return text;
}

std::set<std::string> stagedKeys(std::span<const DataFile> files) {
    std::set<std::string> keys;
    for (const DataFile& file : files) {
        if (file.staged) {
            keys.insert(file.key);
        }
    }
    return keys;
}

bool holdsData(const Listing& listing, const std::string& folder) {
    const auto first = std::ranges::lower_bound(listing.files, folder, {}, &ListedFile::name);
    return first != listing.files.end() && first->name.starts_with(folder);
}

}  // namespace

class StateFolder::Lease {
public:
    Lease(StateFolder folder, const std::set<std::string>& keys)
        : folder_(std::move(folder)), path_(folder_.path_ / "leases" / uniqueName()) {
        // A sweep removes a lease that is not locked, so it gets its name only once it is.
        const fs::path draft = fs::path(path_).replace_extension("draft");
        fs::create_directories(path_.parent_path());
        held_.emplace(draft);
        Descriptor::open(draft, O_WRONLY).write(namesText(keys), draft.native());
        fs::rename(draft, path_);
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    ~Lease() {
        try {
            fs::remove(path_);
            if (const auto lock = FileLock::tryAcquire(folder_.path_ / "load.lock")) {
                folder_.sweep(folder_.read());
            }
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next load sweeps
        }
    }

private:
    StateFolder folder_;
    fs::path path_;
    std::optional<FileLock> held_;
};

FileLock StateFolder::lock(const std::stop_token& stop) const {
    fs::create_directories(path_ / "staged");
    fs::create_directories(path_ / "leases");
    return FileLock(path_ / "load.lock", stop);
}

State StateFolder::read() const {
    State state;
    if (stampOf(path_ / "state")) {
        const MappedFile file(path_ / "state");
        std::string_view content = file.bytes().substr(std::min(file.bytes().size(), sealOf("").size()));
        if (file.bytes().starts_with(sealOf(content))) {
            archive::read(content, state);
        }
    }
    return state;
}

void StateFolder::write(const State& state) const {
    std::string content = archive::bytesOf(state);
    content.insert(0, sealOf(content));
    if (!stampOf(path_ / "state") || MappedFile(path_ / "state").bytes() != content) {
        writeFileAtomically(path_ / "state", content);
    }
    sweep(state);
}

void StateFolder::sweep(const State& state) const {
    std::set<std::string> needed = stagedKeys(state.whole);
    needed.merge(stagedKeys(state.pending));
    for (const fs::path& lease : fs::directory_iterator(path_ / "leases")) {
        if (lease.has_extension()) {
            continue;
        }
        if (FileLock::tryAcquire(lease)) {
            fs::remove(lease);
        } else {
            needed.merge(readNames(lease));
        }
    }
    for (const fs::path& staged : fs::directory_iterator(path_ / "staged")) {
        if (!needed.contains(staged.stem())) {
            fs::remove(staged);
        }
    }
}

fs::path StateFolder::stagedPath(const std::string& key) const {
    return fs::weakly_canonical(path_) / "staged" / (key + ".parquet");
}

std::shared_ptr<const void> StateFolder::lease(std::span<const DataFile> files) const {
    const std::set<std::string> keys = stagedKeys(files);
    return keys.empty() ? nullptr : std::make_shared<const Lease>(*this, keys);
}

std::set<std::string> StateFolder::markedFolders() const {
    return readNames(markersPath());
}

std::optional<std::string> StateFolder::folderAwaitingMarker(const Listing& listing) const {
    std::set<std::string> marked = markedFolders();
    const size_t known = marked.size();
    std::optional<std::string> awaiting;
    for (const auto& [folder, hasMarker] : listing.folders) {
        if (hasMarker && holdsData(listing, folder)) {
            marked.insert(folder);
        } else if (!hasMarker && !awaiting && marked.contains(folder)) {
            awaiting = folder;
        }
    }
    if (marked.size() != known) {
        writeFileAtomically(markersPath(), namesText(marked));
    }
    return awaiting;
}

}  // namespace reckoner::source
