#pragma once

#include "source/files/tree.h"
#include "source/remote/http_client.h"
#include "source/source.h"

namespace reckoner::source {

/// How many requests one listing or fetch makes at once.
constexpr size_t parallelRequests = HttpClient::mostRequests / 2;

struct RemoteEntry {
    /// From the root, with no slash at its end.
    std::string path;
    TreeNode node;
};

/// A range of the listed version of a file, on its way to a sink. An attempt starts where the last ended.
struct Download {
    const ListedFile& file;
    uint64_t offset = 0;
    uint64_t end = 0;
    ByteSink sink;

    /// Passes on the next bytes, and throws if there are too many.
    [[nodiscard]] ByteSink receiver();
    [[noreturn]] void failAsChanged() const;
};

/// The protocol of one kind of remote storage. Thread-safe. Whatever the server or the network is to blame
/// for throws Fault::Unavailable.
class RemoteFiles {
public:
    virtual ~RemoteFiles() = default;

    /// Tells this system from every other.
    [[nodiscard]] virtual std::string address() const = 0;
    /// A dataset's `path`, from the root. Throws Fault::InvalidProject if it is not of this system.
    [[nodiscard]] virtual std::string resolve(std::string_view path) const = 0;
    [[nodiscard]] virtual std::chrono::milliseconds clockAhead() const = 0;
    [[nodiscard]] virtual StorageHabits habits() const = 0;

    /// As Source::check.
    virtual std::string check(const std::stop_token& stop) = 0;
    virtual std::optional<TreeNode> status(const std::string& path, const std::stop_token& stop) = 0;
    /// What is in a folder, whose path ends with a slash, and if `deep` in the data folders below it.
    /// Nothing if it does not exist.
    virtual std::vector<RemoteEntry> list(const std::string& folder, bool deep,
                                          const std::stop_token& stop) = 0;
    /// Unless this returns, what the sink has had may be of another version and must be dropped.
    virtual void read(Download& download, const std::stop_token& stop) = 0;
};

/// The stamp of a file whose store keeps one time, in milliseconds since 1970.
Stamp remoteStamp(uint64_t bytes, int64_t modified, std::string tag);

std::unique_ptr<Source> storageSource(std::unique_ptr<RemoteFiles> files, const SourceContext& context);

}  // namespace reckoner::source
