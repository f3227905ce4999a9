#include "source/remote/remote_files.h"

#include "base/hash.h"
#include "base/text.h"
#include "source/files/archive.h"
#include "source/files/file_feed.h"
#include "source/remote/mirror.h"
#include "source/remote/remote_tree.h"

namespace reckoner::source {
namespace {

/// What a source shares with its datasets and their tables.
struct RemoteSystem {
    RemoteSystem(std::unique_ptr<RemoteFiles> protocol, const SourceContext& context)
        : name(context.name), files(std::move(protocol)), mirror(context.mirrorFolder, context.mirrorBytes) {}

    /// Runs a call so that an outage names the source.
    auto calling(const auto& call) const {
        try {
            return call();
        } catch (const Error& error) {
            if (error.fault() != Fault::Unavailable) {
                throw;
            }
            throw Error(Fault::Unavailable, "source {}: {}", quote(name), error.what());
        }
    }

    std::string name;
    std::unique_ptr<RemoteFiles> files;
    Mirror mirror;
};

class RemoteStorage final : public Storage {
public:
    RemoteStorage(std::shared_ptr<RemoteSystem> system, std::string_view path)
        : system_(std::move(system)), path_(system_->files->resolve(path)) {}

    [[nodiscard]] std::string address() const override {
        return archive::bytesOf(system_->files->address(), path_, system_->mirror.pathOf("").native());
    }

    Listing list(const std::stop_token& stop) override {
        RemoteTree tree(*system_->files, stop);
        Listing listing = system_->calling([&] { return listFiles(tree, path_); });
        listing.clockAhead = system_->files->clockAhead();
        return listing;
    }

    [[nodiscard]] fs::path localPath(const ListedFile& file) const override {
        return system_->mirror.pathOf(keyOf(file));
    }

    [[nodiscard]] StorageHabits habits() const override { return system_->files->habits(); }
    [[nodiscard]] bool isMirrored() const override { return true; }

    /// Leaves room for the joined datasets, and for other jobs.
    [[nodiscard]] uint64_t bytesPerFetch() const override { return system_->mirror.capacity() / 4; }

    [[nodiscard]] Pin fetch(std::span<const ListedFile> files, const std::stop_token& stop) const override {
        std::vector<Mirror::Item> items;
        items.reserve(files.size());
        for (const ListedFile& file : files) {
            items.push_back({.key = keyOf(file), .bytes = file.stamp.bytes});
        }
        const auto download = [&](size_t index, const ByteSink& sink) { read(files[index], 0, sink, stop); };
        return system_->mirror.fetch(items, download, parallelRequests, stop);
    }

    [[nodiscard]] std::string readEnd(const ListedFile& file, uint64_t bytes,
                                      const std::stop_token& stop) const override {
        std::string end;
        read(
            file, file.stamp.bytes - std::min(bytes, file.stamp.bytes),
            [&](std::string_view some) { end += some; }, stop);
        return end;
    }

private:
    [[nodiscard]] std::string keyOf(const ListedFile& file) const {
        return Fingerprint().add(archive::bytesOf(system_->files->address(), file.name, file.stamp)).hex();
    }

    void read(const ListedFile& file, uint64_t offset, ByteSink sink, const std::stop_token& stop) const {
        Download download{.file = file, .offset = offset, .end = file.stamp.bytes, .sink = std::move(sink)};
        if (download.offset == download.end) {
            return;
        }
        system_->calling([&] {
            system_->files->read(download, stop);
            if (download.offset != download.end) {
                throw Error(Fault::Unavailable, "{} was sent only up to byte {} of {}", file.name,
                            groupedDigits(download.offset), groupedDigits(download.end));
            }
        });
    }

    std::shared_ptr<RemoteSystem> system_;
    std::string path_;
};

class StorageSource final : public Source {
public:
    explicit StorageSource(std::shared_ptr<RemoteSystem> system) : system_(std::move(system)) {}

    std::string check(const std::stop_token& stop) override {
        return system_->calling([&] { return system_->files->check(stop); });
    }

    std::unique_ptr<Feed> openFiles(const FileSpec& spec, const FeedContext& context) override {
        return openFileFeed(spec, context, std::make_shared<RemoteStorage>(system_, spec.path));
    }

private:
    std::shared_ptr<RemoteSystem> system_;
};

}  // namespace

ByteSink Download::receiver() {
    return [this](std::string_view bytes) {
        if (bytes.size() > end - offset) {
            failAsChanged();
        }
        sink(bytes);
        offset += bytes.size();
    };
}

void Download::failAsChanged() const {
    throw Error(Fault::Unavailable, "{} has been changed or removed since it was listed", file.name);
}

Stamp remoteStamp(uint64_t bytes, int64_t modified, std::string tag) {
    constexpr int64_t latest = std::numeric_limits<int64_t>::max() / 2'000'000;
    const int64_t nanoseconds = std::clamp<int64_t>(modified, 0, latest) * 1'000'000;
    return {.bytes = bytes, .modified = nanoseconds, .changed = nanoseconds, .tag = std::move(tag)};
}

std::unique_ptr<Source> storageSource(std::unique_ptr<RemoteFiles> files, const SourceContext& context) {
    return std::make_unique<StorageSource>(std::make_shared<RemoteSystem>(std::move(files), context));
}

}  // namespace reckoner::source
