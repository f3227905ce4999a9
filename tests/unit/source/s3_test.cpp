#include "mock_s3.h"

namespace reckoner::source {
namespace {

using S3 = MockS3;

TEST_F(S3, ListsInPagesAndDecodesKeys) {
    for (const char* name : {"a b", "c+d", "e&f?g#h", "i%20j<k", "张"}) {
        putParquet(std::format("t/city=New%20York/{}", name), "SELECT 1 AS n");
    }
    for (const char* marker :
         {"t/", "t/city=New%20York", "t/city=Oslo/", "t/city=Rome_$folder$", "t/_SUCCESS"}) {
        put(marker, "");
    }
    put("t2/a", "beside the folder");
    EXPECT_EQ(fetchedRows(tableAt("s3a://bank/t")), Lines(5, "1|New York"));
    EXPECT_EQ(tableAt("t/*/[ac]*")->pieces().size(), 2U);
    EXPECT_EQ(tableAt("/t/**/张")->pieces().size(), 1U);
    EXPECT_EQ(tableAt("s3://bank/t/city=New%20York/c+d")->pieces().size(), 1U);
}

TEST_F(S3, RefusesKeysThatNoFolderCouldHold) {
    put("t/a//b.csv", "n\n1\n");
    EXPECT_THAT([&] { tableAt("t"); }, isInvalid("a part of its name is empty"));
    put("u/a", "n\n1\n");
    put("u/a/b", "n\n1\n");
    EXPECT_THAT([&] { tableAt("u"); }, isInvalid("/bank/u/a is both a file and a folder"));
}

TEST_F(S3, NeverTakesAPartOfAListingForAllOfIt) {
    interfere = [](MockRequest&, MockReply& reply) {
        reply.body = "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>";
    };
    EXPECT_THAT([&] { tableAt("t"); }, isUnavailable("not that of ListObjectsV2"));
}

TEST_F(S3, SignsByTheServersClockAndWithTheSessionToken) {
    settings["sessionToken"] = {"token"};
    settings["region"] = {"cn-north-1"};
    connect("s3", settings);
    std::string authorization;
    interfere = [&](MockRequest& request, MockReply& reply) {
        authorization = request.headers["authorization"];
        if (!request.headers["x-amz-date"].starts_with("21000101T12")) {
            reply = refusal(403, "RequestTimeTooSkewed");
        }
        reply.headers += "Date: Fri, 01 Jan 2100 12:30:00 GMT\r\n";
    };
    EXPECT_EQ(source->check({}), std::format("S3 at {}, bucket bank", server.url()));
    EXPECT_THAT(authorization, testing::HasSubstr("Credential=me/21000101/cn-north-1/s3/aws4_request"));
    EXPECT_THAT(authorization, testing::HasSubstr("x-amz-security-token"));
}

TEST_F(S3, PutsTheBucketInTheHostIfAsked) {
    const std::string port = server.url().substr(server.url().rfind(':'));
    // libcurl takes every name under localhost for loopback, without asking a name server.
    connect("s3",
            {{"endpoint", {"http://localhost" + port}}, {"bucket", {"bank"}}, {"pathStyle", {"false"}}});
    MockRequest seen;
    interfere = [&](MockRequest& request, MockReply&) { seen = request; };
    source->check({});
    EXPECT_EQ(seen.headers["host"] + seen.path, "bank.localhost" + port + "/");
    EXPECT_FALSE(seen.headers.contains("authorization"));
}

TEST_F(S3, ResumesACutDownloadOfTheSameVersionOnly) {
    putParquet("t/a", bulkyRows(1));
    putParquet("t/b", bulkyRows(2));
    const TablePtr table = tableAt("t");
    interfere = [&](MockRequest& request, MockReply& reply) {
        EXPECT_THAT(request.headers["if-match"], testing::AnyOf("\"1\"", "\"2\""));
        reply.cutAt = 30'000;
        objects["t/b"].version += request.path.ends_with('b') ? 1 : 0;
    };
    const auto pin = table->fetch(std::array{0UZ}, {});
    EXPECT_EQ(readFile(table->engineFiles()[0]), objects["t/a"].content);
    EXPECT_THAT([&] { fetchedRows(table); }, isUnavailable("/bank/t/b has been changed or removed"));
    EXPECT_FALSE(fs::exists(table->engineFiles()[1]));
}

TEST_F(S3, WaitsOutABusyServerButNotARefusal) {
    int asked = 0;
    interfere = [&](MockRequest&, MockReply& reply) {
        reply = ++asked < 3 ? refusal(503, "SlowDown") : refusal(403, "InvalidAccessKeyId");
    };
    EXPECT_THAT([&] { source->check({}); }, isUnavailable("answered InvalidAccessKeyId: Because."));
    EXPECT_EQ(asked, 3);
}

TEST_F(S3, KeepsToItsBucket) {
    const auto refuses = [&](const std::string& path, const std::string& text) {
        EXPECT_THAT([&] { tableAt(path); }, failsWith(Fault::InvalidProject, text));
    };
    refuses("s3://other/t", "outside the source's `bucket`");
    refuses("hdfs://warehouse/t", "not an S3 path");
    settings.erase("bucket");
    connect("s3", settings);
    refuses("t", "names no bucket");
    refuses("s3://a@b/t", "not the name of a bucket");
    settings["sessionToken"] = {"a\r\nHost: b"};
    EXPECT_THAT([&] { connect("s3", settings); }, failsWith(Fault::InvalidProject, "one line"));
}

}  // namespace
}  // namespace reckoner::source
