#include "server/fixture.h"
#include "server/http.h"

namespace reckoner::server {
namespace {

using Exports = ServerTest;

constexpr std::string_view csvExport = "POST /reports/a/export?format=csv";

std::string numberedLines(int count) {
    std::string lines;
    for (int i = 0; i < count; ++i) {
        lines += std::format("{}\n", i);
    }
    return lines;
}

TEST_F(Exports, StreamEveryByteAndKeepTheConnection) {
    const std::string file = numberedLines(500'000);
    service.work = [&](auto&, const format::ByteSink& sink) {
        sink("");
        sink(file.substr(0, 5));
        sink(file.substr(5));
        return "";
    };
    Client client(port());
    Reply plain = client.send(signedIn(csvExport)).receive();
    EXPECT_TRUE(plain.complete && plain.body == file);
    EXPECT_EQ(plain.headers["content-type"], "text/csv; charset=utf-8");
    EXPECT_THAT(plain.headers["content-disposition"], HasSubstr("\"a.csv\""));

    const std::string gzip = "Accept-Encoding: gzip\r\n";
    Reply packed = client.send(signedIn(csvExport, gzip)).receive();
    EXPECT_EQ(packed.headers["content-encoding"], "gzip");
    EXPECT_TRUE(packed.gunzipped() == file);
    EXPECT_TRUE(client.send(signedIn("POST /reports/a/export?x=1&format=XLSX", gzip)).receive().body == file);

    const Reply old = client.send(std::format("{} HTTP/1.0\r\n{}\r\n", csvExport, bearer)).receive();
    EXPECT_TRUE(old.complete && old.body == file);
}

TEST_F(Exports, MayBeEmpty) {
    Reply reply = ask(signedIn("POST /reports/a/export?format=jsonl", "Accept-Encoding: gzip\r\n"));
    EXPECT_TRUE(reply.status == 200 && reply.complete && reply.body.empty());
    EXPECT_FALSE(reply.headers.contains("content-encoding"));
}

TEST_F(Exports, FailWithJsonBeforeTheFirstByte) {
    options.exportTime = 50ms;
    service.work = workUntilStopped;
    expectError(ask(signedIn("POST /reports/a/export")), 400, "invalid_request", "format=csv");
    expectError(ask(signedIn("POST /reports/a/export?format=pdf")), 400, "invalid_request", "parquet");
    const Reply late = ask(signedIn(csvExport));
    expectError(late, 504, "timed_out", "limits.exportTime");
    EXPECT_FALSE(late.headers.contains("content-disposition"));
}

TEST_F(Exports, ThatBreakOffNeverLookComplete) {
    std::binary_semaphore mayFail(0);
    service.work = [&](auto&, const format::ByteSink& sink) -> std::string {
        sink("1\n");
        mayFail.acquire();
        throw Error(Fault::InvalidData, "a file is broken");
    };
    for (const char* version : {"1.1", "1.0"}) {
        Client client(port());
        const Reply head =
            client.send(std::format("{} HTTP/{}\r\n{}\r\n", csvExport, version, bearer)).receiveHead();
        EXPECT_EQ(head.status, 200);
        mayFail.release();
        EXPECT_FALSE(client.receiveBody(head).complete) << version;
    }
}

TEST_F(Exports, WaitForASlowReaderAndDropAStalledOne) {
    options.clientTime = 300ms;
    std::atomic<size_t> megabytes = 0;
    service.work = [&](auto&, const format::ByteSink& sink) {
        for (const std::string piece(1 << 20, 'x'); megabytes < 1000; ++megabytes) {
            sink(piece);
        }
        return "";
    };
    Client client(port());
    client.send(signedIn(csvExport));
    ASSERT_TRUE(service.cancelled.try_acquire_for(30s));
    EXPECT_LT(megabytes, 50);
    EXPECT_FALSE(client.receive().complete);
}

TEST(Attachment, HasASafeName) {
    EXPECT_EQ(attachmentNamed("挂失 1.csv"),
              "attachment; filename=\"___1.csv\"; filename*=UTF-8''%E6%8C%82%E5%A4%B1%201.csv");
    EXPECT_EQ(attachmentNamed("../a\"\r\n;.csv"),
              "attachment; filename=\"_._a____.csv\"; filename*=UTF-8''_._a___%3B.csv");
}

}  // namespace
}  // namespace reckoner::server
