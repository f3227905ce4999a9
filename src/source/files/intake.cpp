#include "source/files/intake.h"

#include "base/cancellation.h"
#include "base/parallel.h"
#include "source/files/reader.h"
#include "source/files/schema.h"

namespace reckoner::source {
namespace {

DataFile readWhole(const ReadJob& job, const ListedFile& listed, Examiner& examiner) {
    examiner.hold(listed);
    try {
        return readDataFile(job, examiner);
    } catch (const Error& error) {
        if (error.fault() == Fault::Unavailable) {
            throw MissingFooter(error, listed.stamp);
        }
        throw;
    }
}

/// Asks now, while the file is at hand, what the whole dataset will ask of it column by column.
void examineAlone(DataFile& file, const FileSpec& spec, Examiner& examiner) {
    try {
        unifySchemas({&file, 1}, spec, examiner);
    } catch (const Error& error) {
        // Whether the values make sense is decided beside the other files.
        if (error.fault() != Fault::InvalidData) {
            throw;
        }
    }
}

}  // namespace

void Intake::readNew(std::span<const ListedFile> listed, std::span<DataFile> files) const {
    constexpr uint64_t mostThreads = 4;
    std::vector<size_t> unread;
    uint64_t largest = 1;
    for (size_t i = 0; i < files.size(); ++i) {
        if (files[i].enginePath.empty()) {
            unread.push_back(i);
            largest = std::max(largest, listed[i].stamp.bytes);
        }
    }
    const uint64_t threads =
        storage.isMirrored() ? std::clamp<uint64_t>(storage.bytesPerFetch() / largest, 1, mostThreads) : 1;
    forEachInParallel(unread.size(), threads, [&](size_t next) {
        DataFile& file = files[unread[next]];
        file = read(listed[unread[next]], file.key);
    });
}

DataFile Intake::read(const ListedFile& listed, const std::string& key) const {
    throwIfStopped(stop);
    Examiner examiner(database, stop, &storage);
    const ReadJob job{.spec = spec,
                      .name = listed.name,
                      .path = storage.localPath(listed),
                      .stagedPath = folder.stagedPath(key),
                      .stop = stop};
    const auto readEnd = [&](uint64_t bytes) { return storage.readEnd(listed, bytes, stop); };
    auto fromFooter = storage.isMirrored() ? readFooterOnly(job, readEnd, examiner) : std::nullopt;
    DataFile file = fromFooter ? std::move(*fromFooter) : readWhole(job, listed, examiner);
    file.key = key;
    file.stamp = listed.stamp;
    file.mirrored = storage.isMirrored() && !file.staged;
    if (file.mirrored) {
        examineAlone(file, spec, examiner);
    }
    return file;
}

}  // namespace reckoner::source
