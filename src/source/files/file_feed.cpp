#include "source/files/file_feed.h"

#include <thread>
#include <unordered_map>

#include "base/cancellation.h"
#include "base/hash.h"
#include "base/text.h"
#include "source/files/archive.h"
#include "source/files/file_table.h"
#include "source/files/intake.h"
#include "source/files/reader.h"

namespace reckoner::source {
namespace {

using namespace std::chrono_literals;

/// Longer than a tick of the file system's clock, so that any later write gives another stamp.
constexpr auto folderQuiet = 25ms;
/// Text has no footer to show that it is complete.
constexpr auto textQuiet = 500ms;
/// How long a Parquet file may lack its footer before it counts as broken.
constexpr auto footerPatience = 5s;
/// After a failure that was not the files' fault, such as a full disk.
constexpr auto retryPause = 5s;

Moment present() {
    return std::chrono::system_clock::now();
}

std::string signatureOf(const Listing& listing) {
    Fingerprint signature;
    for (const ListedFile& file : listing.files) {
        signature.add(archive::bytesOf(file.name, file.stamp));
    }
    for (const auto& [folder, hasMarker] : listing.folders) {
        signature.add(archive::bytesOf(folder, hasMarker));
    }
    return signature.hex();
}

class FileFeed final : public Feed {
public:
    FileFeed(FileSpec spec, FeedContext context, std::shared_ptr<Storage> storage)
        : spec_(std::move(spec)),
          context_(std::move(context)),
          folder_(context_.stateFolder),
          storage_(std::move(storage)) {}

    bool hasChanged(const std::stop_token& stop) override {
        std::string signature;
        try {
            signature = signatureOf(storage_->list(stop));
        } catch (const Error& error) {
            throwIfStopped(stop);
            signature = error.what();
        }
        return signature != signature_ || present() >= retryAt_ || (current_ && !current_->isIntact()) ||
               (awaitingMarker_ && !stampOf(folder_.markersPath()));
    }

    TablePtr load(const std::stop_token& stop) override {
        current_ = nullptr;
        awaitingMarker_ = false;
        retryAt_ = Moment::max();
        try {
            current_ = last_ = loadUnderLock(stop);
            return current_;
        } catch (...) {
            const Error error = currentError();
            if (error.fault() != Fault::InvalidData && error.fault() != Fault::Unavailable) {
                retryAt_ = present() + (error.fault() == Fault::Cancelled ? 0s : retryPause);
            }
            throw Error(error);
        }
    }

    TablePtr lastWhole() override {
        if (!last_) {
            if (State state = folder_.read(); state.wholeSpec == specKey()) {
                Examiner examiner(*context_.database, {}, storage_.get());
                Schema schema = unifySchemas(state.whole, spec_, examiner);
                last_ = tableOf(std::move(state.whole), std::move(schema));
            }
        }
        return last_;
    }

private:
    /// Of everything that decides what reading a file gives. Declared types are applied afterwards.
    [[nodiscard]] std::string readingKey() const {
        return archive::bytesOf(storage_->address(), folder_.stagedPath("").native(),
                                std::string(context_.database->options().timeZone.name()), spec_.format,
                                spec_.encoding, spec_.delimiter, spec_.headerRow, spec_.footerRows,
                                spec_.sheet, spec_.decimalMark, spec_.nullValues);
    }

    [[nodiscard]] std::string specKey() const {
        Fingerprint key;
        key.add(readingKey());
        for (const ColumnSpec& column : spec_.columns) {
            key.add(archive::bytesOf(column.column, column.type.transform(&Type::describe), column.format));
        }
        return key.hex();
    }

    [[nodiscard]] TablePtr tableOf(std::vector<DataFile> files, Schema schema) const {
        auto lease = folder_.lease(files);
        return makeFileTable(std::move(files), std::move(schema), specKey(), std::move(lease), storage_);
    }

    Listing list(const std::stop_token& stop) {
        try {
            Listing listing = storage_->list(stop);
            if (std::string signature = signatureOf(listing); signature != signature_) {
                signature_ = std::move(signature);
                firstListedAt_ = present();
            }
            return listing;
        } catch (const Error& error) {
            signature_ = error.what();
            throw;
        }
    }

    /// A time in the last listing, by our clock. Nothing in it happened later than it was first seen.
    [[nodiscard]] Moment onOurClock(Moment moment, const Listing& listing) const {
        return std::min(firstListedAt_, moment - listing.clockAhead);
    }

    [[nodiscard]] Moment quietAt(const Listing& listing) const {
        const Moment now = present();
        Moment quiet = onOurClock(listing.lastChange, listing) + folderQuiet;
        for (const ListedFile& file : listing.files) {
            const Moment settled = onOurClock(file.stamp.written(), listing) + textQuiet;
            if (settled > std::max(now, quiet) && formatOf(spec_, file.name) != FileFormat::Parquet) {
                quiet = settled;
            }
        }
        return quiet;
    }

    /// A listing is not atomic, so one counts only if it is the same again once the files have been quiet.
    Listing settledListing(const std::stop_token& stop) {
        Listing listing = list(stop);
        for (int attempt = 0; attempt < 3; ++attempt) {
            const std::string before = signature_;
            for (const Moment quiet = quietAt(listing); present() < quiet; std::this_thread::sleep_for(5ms)) {
                throwIfStopped(stop);
            }
            listing = list(stop);
            if (signature_ == before) {
                return listing;
            }
        }
        failAsChanging(spec_.path);
    }

    [[noreturn]] void failAsChanging(std::string_view name) {
        retryAt_ = present();
        throw Error(Fault::Unavailable, "{} is still being written", name);
    }

    void requireWhole(const Listing& listing) {
        if (const auto folder = folder_.folderAwaitingMarker(listing)) {
            awaitingMarker_ = true;
            throw Error(Fault::Unavailable,
                        "{}_SUCCESS is gone, so the folder is taken to be half written. If it is complete, "
                        "create that file again; if it will have no marker from now on, delete {}",
                        *folder, folder_.markersPath().native());
        }
        if (listing.files.empty()) {
            throw Error(Fault::InvalidData, "there are no data files at {}", spec_.path);
        }
        const auto familyOf = [&](const ListedFile& file) {
            const FileFormat format = formatOf(spec_, file.name);
            return format == FileFormat::JsonLines ? FileFormat::Json : format;
        };
        const auto odd = std::ranges::adjacent_find(listing.files, std::not_equal_to(), familyOf);
        if (odd != listing.files.end()) {
            throw Error(Fault::InvalidData,
                        "{} and {} are of different formats; narrow `path` with a glob such as *.csv, or set "
                        "`format` if they are the same",
                        odd->name, std::next(odd)->name);
        }
    }

    TablePtr loadUnderLock(const std::stop_token& stop) {
        const FileLock lock = folder_.lock(stop);
        const Listing listing = settledListing(stop);
        requireWhole(listing);
        State state = folder_.read();
        std::vector<DataFile> files = recall(listing, state);
        Schema schema;
        try {
            schema = readAll(listing, files, stop);
            requireUnchanged(listing, stop);
        } catch (...) {
            std::erase_if(files, [](const DataFile& file) { return file.enginePath.empty(); });
            state.pending = std::move(files);
            folder_.write(state);
            if (currentError().fault() == Fault::Unavailable) {
                // The storage may recover, and the listing will not show it.
                retryAt_ = retryAt_ == Moment::max() ? present() : retryAt_;
            } else {
                requireUnchanged(listing, stop);
            }
            throw;
        }
        state = {.whole = std::move(files), .wholeSpec = specKey()};
        folder_.write(state);
        return tableOf(std::move(state.whole), std::move(schema));
    }

    /// A record for each listed file. One that is still to be read has only its key.
    [[nodiscard]] std::vector<DataFile> recall(const Listing& listing, const State& state) const {
        std::unordered_map<std::string_view, const DataFile*> known;
        for (const auto* files : {&state.whole, &state.pending}) {
            for (const DataFile& file : *files) {
                known[file.key] = &file;
            }
        }
        const std::string reading = readingKey();
        std::vector<DataFile> files;
        files.reserve(listing.files.size());
        for (const ListedFile& listed : listing.files) {
            const std::string key =
                Fingerprint().add(archive::bytesOf(reading, listed.name, listed.stamp)).hex();
            const auto found = known.find(key);
            files.push_back(found != known.end() && found->second->isIntact() ? *found->second
                                                                              : DataFile{.key = key});
        }
        return files;
    }

    Schema readAll(const Listing& listing, std::span<DataFile> files, const std::stop_token& stop) {
        try {
            Intake{spec_, *storage_, folder_, *context_.database, stop}.readNew(listing.files, files);
            Examiner examiner(*context_.database, stop, storage_.get());
            return unifySchemas(files, spec_, examiner);
        } catch (const MissingFooter& error) {
            if (const Moment overdue = onOurClock(error.stamp.written(), listing) + footerPatience;
                present() < overdue) {
                retryAt_ = overdue;
                throw Error(Fault::Unavailable, "{}; it may still be being written", error.what());
            }
            throw Error(Fault::InvalidData, "{}; it was cut short or is damaged", error.what());
        }
    }

    /// Files that have only been added since are left to the next version.
    void requireUnchanged(const Listing& listing, const std::stop_token& stop) {
        const Listing now = storage_->list(stop);
        for (const ListedFile& file : listing.files) {
            const auto found = std::ranges::lower_bound(now.files, file.name, {}, &ListedFile::name);
            if (found == now.files.end() || *found != file) {
                failAsChanging(file.name);
            }
        }
    }

    FileSpec spec_;
    FeedContext context_;
    StateFolder folder_;
    std::shared_ptr<Storage> storage_;

    TablePtr last_;
    // What the last load saw and gave, and when the passing of time alone could change that.
    std::string signature_;
    Moment firstListedAt_;
    TablePtr current_;
    bool awaitingMarker_ = false;
    Moment retryAt_ = Moment::min();
};

}  // namespace

std::unique_ptr<Feed> openFileFeed(FileSpec spec, FeedContext context, std::shared_ptr<Storage> storage) {
    return std::make_unique<FileFeed>(std::move(spec), std::move(context), std::move(storage));
}

std::unique_ptr<Feed> openLocalFiles(FileSpec spec, FeedContext context) {
    auto storage = localStorage(context.projectFolder, spec.path);
    return openFileFeed(std::move(spec), std::move(context), std::move(storage));
}

}  // namespace reckoner::source
