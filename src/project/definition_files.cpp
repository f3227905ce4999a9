#include "project/definition_files.h"

#include <sys/inotify.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"

namespace reckoner::project {

DefinitionFiles::DefinitionFiles(Folder folder)
    : folder_(std::move(folder)), events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
    watch(folder_.path());
}

void DefinitionFiles::watch(const fs::path& folder) {
    if (::inotify_add_watch(events_.get(), folder.c_str(),
                            IN_MODIFY | IN_CLOSE_WRITE | IN_MOVE | IN_CREATE | IN_DELETE) < 0) {
        logEvent(LogLevel::Warning, "edits_polled",
                 {{"cause", "inotify is not available, so an edit may take half a second to bind"}});
    }
}

uint64_t DefinitionFiles::edits() {
    const std::scoped_lock lock(mutex_);
    takeEvents();
    return edits_;
}

void DefinitionFiles::takeEvents() {
    alignas(inotify_event) std::array<char, 4096> buffer;
    for (ssize_t size = 0; (size = ::read(events_.get(), buffer.data(), buffer.size())) > 0;) {
        for (const char* at = buffer.data(); at < buffer.data() + size;) {
            const auto& event = *reinterpret_cast<const inotify_event*>(at);
            at += sizeof event + event.len;
            const std::string name = event.len == 0 ? "" : event.name;
            // Kubernetes swaps a link named `..data` to change all the files at once.
            if (!name.empty() && !isYamlName(name) && !name.starts_with("..")) {
                continue;
            }
            if ((event.mask & IN_MODIFY) != 0) {
                beingWritten_[name] = std::chrono::steady_clock::now();
            } else {
                beingWritten_.erase(name);
                ++edits_;
            }
        }
    }
}

uint64_t DefinitionFiles::refresh() {
    const uint64_t seen = edits();
    const std::vector<std::string> names = folder_.yamlFiles();
    generation_ += std::erase_if(
        files_, [&](const auto& file) { return !std::ranges::binary_search(names, file.first); });
    for (const std::string& name : names) {
        // A stamp can miss a second write within one tick of the file system's clock; an event cannot.
        if (const auto known = files_.find(name);
            seen != editsRead_ || known == files_.end() ||
            known->second.stamp != source::stampOf(folder_.path() / name)) {
            readFile(name);
        }
    }
    return editsRead_ = seen;
}

void DefinitionFiles::readFile(const std::string& name) {
    constexpr uint64_t mostBytes = 16'000'000;
    // Setting a file's time also counts as a change, and no close follows it.
    constexpr auto longestWrite = std::chrono::seconds(5);
    const uint64_t before = edits();
    File file{.stamp = source::stampOf(folder_.path() / name)};
    const bool readable = catalog::attempt(file.parsed.problems, {.file = name}, [&] {
        if (file.stamp && file.stamp->bytes > mostBytes) {
            throw Error(Fault::InvalidProject, "the file is over {}", byteSizeText(mostBytes));
        }
        file.content = reckoner::readFile(folder_.path() / name);
        if (std::error_code gone; fs::is_symlink(folder_.path() / name, gone)) {
            watch(fs::canonical(folder_.path() / name, gone).parent_path());
        }
    });
    {
        // Half a file may well be valid, and lack its `access`.
        const std::scoped_lock lock(mutex_);
        takeEvents();
        const auto writing = beingWritten_.find(name);
        if (edits_ != before || (writing != beingWritten_.end() &&
                                 std::chrono::steady_clock::now() - writing->second < longestWrite)) {
            return;
        }
    }
    const auto known = files_.find(name);
    if (known != files_.end() && readable && known->second.content == file.content && !file.content.empty()) {
        known->second.stamp = file.stamp;
        return;
    }
    if (readable && name != catalog::settingsFile) {
        file.parsed = catalog::readResources(name, file.content);
    }
    files_[name] = std::move(file);
    ++generation_;
}

std::vector<const catalog::ResourceFile*> DefinitionFiles::files() const {
    std::vector<const catalog::ResourceFile*> all;
    all.reserve(files_.size());
    for (const auto& [name, file] : files_) {
        all.push_back(&file.parsed);
    }
    return all;
}

std::string DefinitionFiles::settingsText() const {
    const auto found = files_.find(std::string(catalog::settingsFile));
    return found == files_.end() ? "" : found->second.content;
}

}  // namespace reckoner::project
