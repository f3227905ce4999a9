#include "source/remote/mirror.h"

#include <fcntl.h>
#include <unistd.h>

#include <sstream>

#include "base/parallel.h"
#include "base/text.h"
#include "source/remote/retry.h"

namespace reckoner::source {
namespace {

uint64_t totalOf(const std::map<std::string, uint64_t>& sizes) {
    return std::ranges::fold_left(sizes | std::views::values, uint64_t{0}, std::plus());
}

void overwrite(const fs::path& path, std::string_view content) {
    Descriptor::open(path, O_WRONLY | O_CREAT | O_TRUNC).write(content, path.native());
}

}  // namespace

/// One file for any number of items, since a lock on each would run out of descriptors.
class Mirror::PinFile {
public:
    PinFile(fs::path path, const Sizes& sizes) : path_(std::move(path)), held_(path_) {
        std::string lines;
        for (const auto& [key, bytes] : sizes) {
            lines += std::format("{} {}\n", key, bytes);
        }
        overwrite(path_, lines);
    }
    PinFile(const PinFile&) = delete;
    PinFile& operator=(const PinFile&) = delete;
    ~PinFile() { ::unlink(path_.c_str()); }

private:
    fs::path path_;
    FileLock held_;
};

Mirror::Mirror(const fs::path& folder, uint64_t capacity, std::chrono::milliseconds patience)
    : folder_(fs::weakly_canonical(fs::absolute(folder))), capacity_(capacity), patience_(patience) {}

Pin Mirror::fetch(std::span<const Item> items, const Downloader& download, size_t threads,
                  const std::stop_token& stop) {
    Sizes sizes;
    for (const Item& item : items) {
        sizes[item.key] = item.bytes;
    }
    const uint64_t needed = totalOf(sizes);
    const auto deadline = std::chrono::steady_clock::now() + patience_;
    std::vector<size_t> missing;
    Pin pin;
    while (needed > capacity_ || !(pin = tryToPin(items, sizes, missing, stop))) {
        if (needed > capacity_ || std::chrono::steady_clock::now() >= deadline) {
            throw Error(Fault::OutOfResources,
                        "{} of remote files are needed at once, which {}do not fit in `limits.mirror` ({}); "
                        "raise it, or ask for fewer partitions",
                        byteSizeText(needed), needed > capacity_ ? "" : "beside those in use ",
                        byteSizeText(capacity_));
        }
        pauseFor(std::chrono::milliseconds(50), stop);
    }
    forEachInParallel(missing.size(), threads, [&](size_t i) {
        store(items[missing[i]], [&](const ByteSink& sink) { download(missing[i], sink); }, stop);
    });
    return pin;
}

bool Mirror::holds(const Item& item) const {
    return stampOf(pathOf(item.key)).transform([](const Stamp& stamp) { return stamp.bytes; }) == item.bytes;
}

Pin Mirror::tryToPin(std::span<const Item> items, const Sizes& sizes, std::vector<size_t>& missing,
                     const std::stop_token& stop) {
    const std::scoped_lock turn(mutex_);
    fs::create_directories(folder_ / "files");
    fs::create_directories(folder_ / "pins");
    const FileLock lock(folder_ / "lock", stop);

    missing.clear();
    uint64_t incoming = 0;
    for (size_t i = 0; i < items.size(); ++i) {
        if (holds(items[i])) {
            std::error_code ignored;
            fs::last_write_time(pathOf(items[i].key), fs::file_time_type::clock::now(), ignored);
        } else {
            missing.push_back(i);
            incoming += items[i].bytes;
        }
    }
    if (!surveyed_ || !missing.empty()) {
        // The running total saves a pass over every file at each download.
        uint64_t usage = 0;
        std::istringstream noted(readFileIfPresent(folder_ / "usage").value_or(""));
        const bool known = surveyed_ && noted >> usage;
        usage += incoming;
        if (!known || usage > capacity_) {
            Sizes pinned = pinnedItems();
            pinned.insert(sizes.begin(), sizes.end());
            if (totalOf(pinned) > capacity_) {
                return nullptr;
            }
            usage = evictAround(pinned);
            surveyed_ = true;
        }
        overwrite(folder_ / "usage", std::to_string(usage));
    }
    return std::make_shared<const PinFile>(folder_ / "pins" / uniqueName(), sizes);
}

Mirror::Sizes Mirror::pinnedItems() const {
    Sizes pinned;
    for (const fs::path& pin : fs::directory_iterator(folder_ / "pins")) {
        if (FileLock::tryAcquire(pin)) {
            fs::remove(pin);
            continue;
        }
        std::istringstream lines(readFileIfPresent(pin).value_or(""));
        for (std::string key; lines >> key;) {
            lines >> pinned[key];
        }
    }
    return pinned;
}

uint64_t Mirror::evictAround(const Sizes& pinned) const {
    uint64_t usage = totalOf(pinned);
    std::multimap<int64_t, std::pair<fs::path, uint64_t>> byLastUse;
    for (const fs::path& path : fs::directory_iterator(folder_ / "files")) {
        if (pinned.contains(path.stem())) {
            continue;
        }
        if (path.has_extension()) {
            fs::remove(path);
        } else if (const auto stamp = stampOf(path)) {
            byLastUse.emplace(stamp->modified, std::pair(path, stamp->bytes));
            usage += stamp->bytes;
        }
    }
    // Freeing a little more than is needed keeps the next downloads from each making a pass.
    const uint64_t target = usage > capacity_ ? capacity_ - (capacity_ / 20) : capacity_;
    for (auto oldest = byLastUse.begin(); usage > target && oldest != byLastUse.end(); ++oldest) {
        fs::remove(oldest->second.first);
        usage -= oldest->second.second;
    }
    return usage;
}

void Mirror::store(const Item& item, const std::function<void(const ByteSink&)>& download,
                   const std::stop_token& stop) const {
    const fs::path part = pathOf(item.key + ".part");
    const FileLock downloading(part, stop);
    if (holds(item)) {
        fs::remove(part);
        return;
    }
    // After a failure the part stays for a sweep: were it removed here, two others could each lock one.
    const Descriptor file = Descriptor::open(part, O_WRONLY | O_TRUNC);
    download([&](std::string_view bytes) { file.write(bytes, part.native()); });
    if (::fdatasync(file.get()) != 0) {
        throwSystemError("write", part.native());
    }
    fs::last_write_time(part, fs::file_time_type::clock::now());
    fs::rename(part, pathOf(item.key));
}

}  // namespace reckoner::source
