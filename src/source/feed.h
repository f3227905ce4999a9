#pragma once

#include <memory>
#include <stop_token>

#include "source/file_spec.h"
#include "source/table.h"

namespace reckoner::source {

/// Follows one dataset's data from version to version. Use it from one thread at a time.
class Feed {
public:
    virtual ~Feed() = default;

    /// Whether `load` could now give another result than it last did. Lists files, and reads none.
    /// Throws only Fault::Cancelled.
    virtual bool hasChanged(const std::stop_token& stop = {}) = 0;

    /// The present version. Work on files that have not changed is reused, across restarts too.
    /// Throws Fault::Unavailable while a change is not yet whole, and Fault::InvalidData, naming the
    /// file and the cause, when there are no files or they cannot be read as declared.
    virtual TablePtr load(const std::stop_token& stop) = 0;

    /// The last version that `load` gave for this spec, in this process or an earlier one, or null.
    /// It need not be intact.
    virtual TablePtr lastWhole() = 0;
};

struct FeedContext {
    fs::path projectFolder;
    /// This dataset's own; created when needed. Other processes may use it at the same time.
    fs::path stateFolder;
    /// Outlives the feed. Its time zone is the project's.
    duck::Database* database = nullptr;
    /// Whether the last whole version is to be kept while there are no files at all.
    bool isRefreshed = false;
};

/// Touches no file until it is used.
std::unique_ptr<Feed> openLocalFiles(FileSpec spec, FeedContext context);

}  // namespace reckoner::source
