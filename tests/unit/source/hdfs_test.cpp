#include <future>

#include "base/json.h"
#include "remote_fixture.h"
#include "source/remote/url.h"

namespace reckoner::source {
namespace {

MockReply remoteException(int status, const std::string& name, const std::string& message = "") {
    return {status, Json{{"RemoteException", {{"exception", name}, {"message", message}}}}.dump()};
}

class Hdfs : public RemoteTest {
protected:
    Hdfs() { connect("hdfs", {{"url", {nameNode.url()}}, {"user", {"a b"}}}); }

    Json statusOf(const std::string& path, const std::string& name) {
        const auto file = objects.find(path);
        if (file == objects.end()) {
            return {{"pathSuffix", name}, {"type", "DIRECTORY"}};
        }
        return {{"pathSuffix", name},
                {"type", "FILE"},
                {"length", file->second.content.size()},
                {"modificationTime", modified},
                {"fileId", file->second.version}};
    }

    std::set<std::string> namesIn(const std::string& prefix) {
        std::set<std::string> names;
        for (const std::string& path : objects | std::views::keys) {
            if (path.starts_with(prefix)) {
                names.insert(path.substr(prefix.size(), path.find('/', prefix.size()) - prefix.size()));
            }
        }
        return names;
    }

    /// Lists two names to a page.
    MockReply asNameNode(MockRequest& request) {
        const std::string path = request.path.substr(std::string_view("/webhdfs/v1").size());
        const std::string prefix = path.ends_with('/') ? path : path + '/';
        const std::string op = request.query["op"];
        const std::set<std::string> names = namesIn(prefix);
        EXPECT_EQ(request.query["user.name"], "a b");
        if (names.empty() && !objects.contains(path) && path != "/") {
            return remoteException(404, "FileNotFoundException");
        }
        if (op == "GETFILESTATUS") {
            return {.body = Json{{"FileStatus", statusOf(path, "")}}.dump()};
        }
        if (op == "OPEN") {
            return {.status = 307,
                    .headers = std::format("Location: {}{}?offset={}&length={}&delegation=secret\r\n",
                                           dataNode.url(), percentEncoded(path, "/"), request.query["offset"],
                                           request.query["length"])};
        }
        Json listing;
        Json& statuses = listing["FileStatuses"]["FileStatus"] = Json::array();
        auto name = names.upper_bound(request.query["startafter"]);
        for (; name != names.end() && (op == "LISTSTATUS" || statuses.size() < 2); ++name) {
            statuses.push_back(statusOf(prefix + *name, *name));
        }
        const Json batch{{"partialListing", listing}, {"remainingEntries", std::distance(name, names.end())}};
        return {.body = (op == "LISTSTATUS" ? listing : Json{{"DirectoryListing", batch}}).dump()};
    }

    MockReply asDataNode(MockRequest& request) {
        return {.body = objects[request.path].content.substr(std::stoul(request.query["offset"]),
                                                             std::stoul(request.query["length"]))};
    }

    static bool isData(const MockRequest& request) { return request.query.contains("delegation"); }

    int64_t modified = 1'700'000'000'000;
    MockServer dataNode{handledBy([this](MockRequest& request) { return asDataNode(request); })};
    MockServer nameNode{handledBy([this](MockRequest& request) { return asNameNode(request); })};
};

TEST_F(Hdfs, ListsInPagesAndFollowsRedirects) {
    for (const char* name : {"a b", "c+d", "e&f?g#h", "i%20j;k", "张"}) {
        putParquet(std::format("/t/city=New%20York/{}", name), "SELECT 1 AS n");
    }
    put("/t/_temporary/0/part", "not data");
    const TablePtr table = tableAt("hdfs://warehouse:8020/t/");
    EXPECT_EQ(fetchedRows(table), Lines(5, "1|New York"));
    EXPECT_EQ(tableAt("t/*/[ac]*")->pieces().size(), 2U);
    EXPECT_EQ(source->check({}), std::format("WebHDFS at {}, as a b", nameNode.url()));
}

TEST_F(Hdfs, FallsBackToWholeListings) {
    interfere = [](MockRequest& request, MockReply& reply) {
        if (request.query["op"] == "LISTSTATUS_BATCH") {
            reply = remoteException(400, "IllegalArgumentException", "No enum constant");
        }
    };
    for (const char* name : {"/t/a.csv", "/t/b.csv", "/t/c.csv"}) {
        put(name, "n\n1\n");
    }
    EXPECT_EQ(fetchedRows(tableAt("/t")), Lines(3, "1"));
}

TEST_F(Hdfs, PassesOverStandbyNameNodesAndRemembersTheActiveOne) {
    std::atomic<int> asked = 0;
    const MockServer standby([&](MockRequest&) { return ++asked, remoteException(403, "StandbyException"); });
    const MockServer secured([](MockRequest&) {
        return remoteException(403, "SecurityException", "InvalidToken: StandbyException");
    });
    putParquet("/t/a", "SELECT 1 AS n");
    connect("hdfs",
            {{"url", {standby.url(), secured.url(), nameNode.url() + "/webhdfs/v1/"}}, {"user", {"a b"}}});
    EXPECT_EQ(fetchedRows(tableAt("/t")), Lines{"1"});
    EXPECT_EQ(asked, 1);
}

TEST_F(Hdfs, TriesAgainWhenAskedTo) {
    interfere = [refusals = 2](MockRequest&, MockReply& reply) mutable {
        reply = refusals-- > 0 ? remoteException(403, "RetriableException") : reply;
    };
    EXPECT_NO_THROW(source->check({}));
}

TEST_F(Hdfs, ResumesDownloadsThatAreCutAndAsksForAnotherDataNode) {
    putParquet("/t/a", bulkyRows(1));
    const TablePtr table = tableAt("/t");
    std::string excluded;
    interfere = [&](MockRequest& request, MockReply& reply) {
        reply.cutAt = isData(request) ? 15'000 : reply.cutAt;
        excluded = std::max(excluded, request.query["excludedatanodes"]);
    };
    const auto pin = table->fetch(std::array{0UZ}, {});
    EXPECT_EQ(readFile(table->engineFiles().front()), objects["/t/a"].content);
    EXPECT_EQ(excluded, "127.0.0.1");
}

TEST_F(Hdfs, NeverTakesAReplacedFileForTheListedOne) {
    putParquet("/t/a", "SELECT 1 AS n");
    const size_t size = objects["/t/a"].content.size();
    const TablePtr table = tableAt("/t");
    putParquet("/t/a", "SELECT 2 AS n");
    ASSERT_EQ(objects["/t/a"].content.size(), size);
    EXPECT_THAT([&] { fetchedRows(table); }, isUnavailable("/t/a has been changed or removed"));
    EXPECT_FALSE(fs::exists(table->engineFiles().front()));
    objects.clear();
    EXPECT_THAT([&] { fetchedRows(table); }, isUnavailable("/t/a has been changed or removed"));
}

TEST_F(Hdfs, GivesHadoopsReasonButNoToken) {
    putParquet("/t/a", "SELECT 1 AS n");
    interfere = [](MockRequest& request, MockReply& reply) {
        reply = isData(request) ? remoteException(403, "IOException", "Permission denied\n\tat org.apache")
                                : reply;
    };
    EXPECT_THAT([&] { tableAt("/t"); },
                testing::ThrowsMessage<Error>(std::format(
                    R"(source "lake": cannot read /t/a: {} answered IOException: Permission denied)",
                    dataNode.url())));
}

TEST_F(Hdfs, DoesNotTakeAnotherServerForAnEmptyCluster) {
    interfere = [](MockRequest&, MockReply& reply) { reply = {404, "<html>"}; };
    EXPECT_THAT([&] { tableAt("/t"); }, isUnavailable("answered with status 404"));
    interfere = [](MockRequest&, MockReply& reply) { reply = {200, "<html>"}; };
    EXPECT_THAT([&] { source->check({}); }, isUnavailable("check `url`"));
}

TEST_F(Hdfs, StopsWhileTheServerIsSilent) {
    std::stop_source stopping;
    std::promise<void> stopped;
    const MockServer silent([&](MockRequest&) {
        stopping.request_stop();
        stopped.get_future().wait();
        return MockReply();
    });
    connect("hdfs", {{"url", {silent.url()}}});
    EXPECT_THAT([&] { source->check(stopping.get_token()); }, failsWith(Fault::Cancelled));
    stopped.set_value();
}

TEST_F(Hdfs, JudgesAFilesAgeByTheServersClock) {
    put("/t/a.parquet", "PAR1 and no footer");
    const auto withDate = [&](const char* date) {
        interfere = [=](MockRequest&, MockReply& reply) {
            reply.headers += std::format("Date: {}\r\n", date);
        };
        return [&] { tableAt("/t"); };
    };
    EXPECT_THAT(withDate("Tue, 14 Nov 2023 22:13:20 GMT"), isUnavailable("may still be being written"));
    modified = 4'102'444'800'000;
    EXPECT_THAT(withDate("Fri, 01 Jan 2100 01:00:00 GMT"), isInvalid("cut short"));
}

TEST_F(Hdfs, RefusesSettingsAndPathsThatMakeNoSense) {
    const auto refuses = [&](const Settings& settings, const std::string& text) {
        EXPECT_THAT([&] { connect("hdfs", settings); }, failsWith(Fault::InvalidProject, text));
    };
    refuses({{"url", {"hdfs://127.0.0.1:8020"}}}, "`url` must be an http or https address");
    refuses({{"url", {"http://me:secret@127.0.0.1"}}}, "no user or query");
    refuses({{"url", {nameNode.url()}}, {"principal", {"me"}}}, "`principal` and `keytab` go together");
    refuses({{"url", {nameNode.url()}}, {"principal", {"me"}}, {"keytab", {"k"}}, {"user", {"me"}}},
            "not both");
    EXPECT_THAT([&] { tableAt("s3://bucket/t"); }, failsWith(Fault::InvalidProject, "not an HDFS path"));
    EXPECT_THAT([&] { tableAt("/t/../u"); }, failsWith(Fault::InvalidProject, "`..`"));
    connect("hdfs", {{"url", {nameNode.url()}}, {"nameservice", {"warehouse"}}});
    EXPECT_NO_THROW(feedOf({.path = "hdfs://warehouse:8020/t"}));
    EXPECT_THAT([&] { tableAt("hdfs://archive/t"); }, failsWith(Fault::InvalidProject, "another cluster"));
}

}  // namespace
}  // namespace reckoner::source
