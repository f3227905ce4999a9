#include "source/hdfs/hdfs.h"

#include "base/json.h"
#include "base/parallel.h"
#include "base/text.h"
#include "source/hdfs/name_nodes.h"
#include "source/remote/remote_files.h"
#include "source/remote/retry.h"
#include "source/remote/storage_settings.h"

namespace reckoner::source {
namespace {

TreeNode nodeOfStatus(const Json& status) {
    if (status.at("type") == "DIRECTORY") {
        return {.isFolder = true};
    }
    // An overwritten file gets a new id. Old HttpFS servers leave it out.
    return {.stamp = remoteStamp(status.at("length"), status.at("modificationTime"),
                                 std::to_string(status.value("fileId", uint64_t{0})))};
}

void addStatuses(const std::string& folder, const Json& listing, std::vector<RemoteEntry>& entries) {
    for (const Json& status : listing.at("FileStatuses").at("FileStatus")) {
        // The name is empty if the folder has just become a file.
        if (const std::string name = status.at("pathSuffix"); !name.empty()) {
            entries.push_back({.path = folder + name, .node = nodeOfStatus(status)});
        }
    }
}

class HdfsFiles final : public RemoteFiles {
public:
    explicit HdfsFiles(HdfsSettings settings) : nodes_(std::move(settings)) {}

    [[nodiscard]] std::string address() const override {
        auto urls =
            nodes_.settings().urls | std::views::transform(&Url::text) | std::ranges::to<std::vector>();
        std::ranges::sort(urls);
        return "hdfs " + join(urls, " ");
    }

    [[nodiscard]] StorageHabits habits() const override { return {.hidesWrites = true}; }

    [[nodiscard]] std::string resolve(std::string_view path) const override {
        StoragePath parsed = StoragePath::parse(path);
        if (!std::ranges::contains(std::array{"", "hdfs", "webhdfs", "swebhdfs"}, parsed.scheme)) {
            throw Error(Fault::InvalidProject, "{} is not an HDFS path, such as /data or hdfs://cluster/data",
                        quote(path));
        }
        const std::string& own = nodes_.settings().nameservice;
        const std::string named = parsed.authority.substr(0, parsed.authority.find(':'));
        if (!own.empty() && !named.empty() && !equalIgnoringAsciiCase(named, own)) {
            throw Error(Fault::InvalidProject, "{} is on another cluster than the source's `nameservice`, {}",
                        quote(path), own);
        }
        return std::move(parsed.path);
    }

    [[nodiscard]] std::chrono::milliseconds clockAhead() const override { return nodes_.clockAhead(); }

    std::string check(const std::stop_token& stop) override {
        status("/", stop);
        const std::string who = nodes_.settings().principal + nodes_.settings().user;
        return std::format("WebHDFS at {}{}{}", nodes_.active().text(), who.empty() ? "" : ", as ", who);
    }

    std::optional<TreeNode> status(const std::string& path, const std::stop_token& stop) override {
        std::optional<TreeNode> node;
        readReply(path, ask(path, "op=GETFILESTATUS", stop),
                  [&](const Json& reply) { node = nodeOfStatus(reply.at("FileStatus")); });
        return node;
    }

    std::vector<RemoteEntry> list(const std::string& folder, bool deep,
                                  const std::stop_token& stop) override {
        std::vector<RemoteEntry> entries;
        for (std::vector level{folder}; !level.empty();) {
            std::vector<std::vector<RemoteEntry>> listings(level.size());
            forEachInParallel(level.size(), parallelRequests,
                              [&](size_t i) { listings[i] = listFolder(level[i], stop); });
            level.clear();
            for (RemoteEntry& entry : listings | std::views::join) {
                if (deep && entry.node.isFolder && !isNotData(fs::path(entry.path).filename().native())) {
                    level.push_back(entry.path + '/');
                }
                entries.push_back(std::move(entry));
            }
        }
        return entries;
    }

    void read(Download& download, const std::stop_token& stop) override {
        std::string failedNode;
        HdfsReply reply;
        withRetries(stop, [&] { reply = open(download, failedNode, stop); }, &download.offset);
        // WebHDFS cannot open one version of a file, so the version is checked afterwards.
        if (const auto node = status(download.file.name, stop); !node || node->stamp != download.file.stamp) {
            download.failAsChanged();
        }
        if (reply.status != 200) {
            throw Error(Fault::Unavailable, "cannot read {}: {}", download.file.name, reply.problem);
        }
    }

private:
    HdfsReply ask(const std::string& path, const std::string& query, const std::stop_token& stop) {
        HdfsReply reply;
        withRetries(stop, [&] { reply = nodes_.ask({.path = path, .query = query}, stop); });
        return reply;
    }

    /// Gives `use` the reply's document, and tells whether there is such a path.
    bool readReply(const std::string& path, const HdfsReply& reply, const auto& use) const {
        if (reply.exception == "FileNotFoundException") {
            return false;
        }
        if (reply.status != 200) {
            throw Error(Fault::Unavailable, "cannot list {}: {}", path, reply.problem);
        }
        try {
            use(Json::parse(reply.body));
        } catch (const Json::exception&) {
            throw Error(Fault::Unavailable, "{} does not answer as WebHDFS does; check `url`",
                        nodes_.active().text());
        }
        return true;
    }

    std::vector<RemoteEntry> listFolder(const std::string& folder, const std::stop_token& stop) {
        std::vector<RemoteEntry> entries;
        for (std::string after; listsInBatches_;) {
            const HdfsReply reply = ask(folder, "op=LISTSTATUS_BATCH" + after, stop);
            if (after.empty() && (reply.status == 400 || reply.status == 501)) {
                break;  // before Hadoop 2.8, and some gateways
            }
            bool more = false;
            const bool exists = readReply(folder, reply, [&](const Json& batch) {
                addStatuses(folder, batch.at("DirectoryListing").at("partialListing"), entries);
                more = batch.at("DirectoryListing").at("remainingEntries") > 0;
            });
            if (!more) {
                return exists ? entries : std::vector<RemoteEntry>();
            }
            const std::string last = entries.empty() ? "" : entries.back().path.substr(folder.size());
            // The manual has `startAfter`, which Hadoop 3.5 ignores. Its own client sends this spelling.
            const std::string next = "&startafter=" + percentEncoded(last);
            if (std::exchange(after, next) == next) {
                throw Error(Fault::Unavailable, "cannot list {}: the server repeats one page", folder);
            }
        }
        entries.clear();
        readReply(folder, ask(folder, "op=LISTSTATUS", stop),
                  [&](const Json& listing) { addStatuses(folder, listing, entries); });
        listsInBatches_ = false;
        return entries;
    }

    /// One attempt. It avoids `failedNode` if another data node has the file, and sets it if this one fails.
    HdfsReply open(Download& download, std::string& failedNode, const std::stop_token& stop) {
        if (download.offset == download.end) {
            return {{.status = 200}};
        }
        HdfsCall call{.path = download.file.name,
                      .query = std::format("op=OPEN&offset={}&length={}", download.offset,
                                           download.end - download.offset),
                      .sink = download.receiver()};
        HdfsReply reply;
        if (!failedNode.empty()) {
            HdfsCall avoiding = call;
            avoiding.query += "&excludedatanodes=" + percentEncoded(std::exchange(failedNode, ""));
            reply = nodes_.ask(avoiding, stop);
        }
        if (reply.status != 200 && reply.location.empty()) {
            reply = nodes_.ask(call, stop);
        }
        // A router redirects once more than a name node.
        for (int hops = 0; hops < 3 && !reply.location.empty(); ++hops) {
            failedNode = Url::parse(reply.location).value_or(Url()).host;
            reply = nodes_.follow(reply.location, call, stop);
        }
        return reply;
    }

    NameNodes nodes_;
    std::atomic<bool> listsInBatches_ = true;
};

std::unique_ptr<Source> openHdfs(const Settings& settings, const SourceContext& context) {
    const StorageSettings given(settings, context);
    HdfsSettings hdfs{.urls = given.urls("url", "http://namenode:9870"),
                      .nameservice = given.text("nameservice"),
                      .user = given.text("user"),
                      .principal = given.text("principal"),
                      .keytab = given.file("keytab"),
                      .caFile = given.file("caFile")};
    given.requireBothOrNeither("principal", "keytab");
    if (!hdfs.user.empty() && !hdfs.principal.empty()) {
        throw Error(Fault::InvalidProject, "set `user` or `principal`, not both: the principal is the user");
    }
    for (Url& url : hdfs.urls) {
        if (constexpr std::string_view api = "/webhdfs/v1"; url.path.ends_with(api)) {
            url.path.resize(url.path.size() - api.size());
        }
    }
    return storageSource(std::make_unique<HdfsFiles>(std::move(hdfs)), context);
}

}  // namespace

Connector hdfsConnector() {
    static constexpr auto settings = std::to_array<Setting>({{.key = "url", .required = true, .isList = true},
                                                             {"nameservice"},
                                                             {"user"},
                                                             {"principal"},
                                                             {"keytab"},
                                                             {"caFile"}});
    return {.type = "hdfs", .settings = settings, .open = openHdfs};
}

}  // namespace reckoner::source
