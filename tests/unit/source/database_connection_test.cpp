#include <arpa/inet.h>

#include <thread>

#include "source/database/database_source.h"
#include "source/postgres/postgres_values.h"
#include "support.h"

namespace reckoner::source::db {
namespace {

Settings accountWith(Settings settings) {
    settings.insert(
        {{"host", {"127.0.0.1"}}, {"database", {"d"}}, {"user", {"u"}}, {"password", {"s3cret"}}});
    return settings;
}

TEST(Accounts, TlsIsVerifiedExceptOnLoopback) {
    const ScratchFolder folder = testFolder();
    writeFileAtomically(folder.path() / "ca.pem", "");
    const auto tlsOf = [&](Settings settings) {
        return readAccount(accountWith(std::move(settings)), {.projectFolder = folder.path()}, 1).tls;
    };
    EXPECT_EQ(tlsOf({}), Tls::Off);
    EXPECT_EQ(tlsOf({{"host", {"::1"}}}), Tls::Off);
    EXPECT_EQ(tlsOf({{"caFile", {"ca.pem"}}}), Tls::Verify);
    EXPECT_EQ(tlsOf({{"host", {"127.0.0.1.example"}}}), Tls::Verify);
    EXPECT_EQ(tlsOf({{"host", {"db.example"}}, {"tls", {"off"}}}), Tls::Off);
}

TEST(Accounts, SenselessSettingsAreRefused) {
    const std::vector<Settings::value_type> senseless{
        {"port", {"0"}},       {"port", {"70000"}},        {"port", {"12x"}}, {"host", {"db:3306"}},
        {"host", {"a,b"}},     {"host", {"/tmp"}},         {"user", {""}},    {"tls", {"yes"}},
        {"timeout", {"soon"}}, {"caFile", {"missing.pem"}}};
    for (const auto& setting : senseless) {
        EXPECT_THAT([&] { readAccount(accountWith({setting}), {}, 1); },
                    failsWith(Fault::InvalidProject, setting.first));
    }
}

TEST(TableNames, AreQuotedPartByPart) {
    EXPECT_EQ(tableNameSql("bi.Order", '"'), R"("bi"."Order")");
    EXPECT_EQ(tableNameSql("a`; drop table b", '`'), "`a``; drop table b`");
    EXPECT_EQ(tableNameSql(R"("a.b".`c``d`)", '"'), R"("a.b"."c`d")");
    for (const char* name : {"", "a.", ".a", "\"a", "\"a\"b", "\"\""}) {
        EXPECT_THAT([&] { tableNameSql(name, '"'); }, failsWith(Fault::InvalidProject)) << name;
    }
}

TEST(PostgresValues, AreRespelled) {
    std::string scratch;
    EXPECT_EQ(postgresValueOf(R"([0:3]={a,NULL,"NULL","b\"\\,}"})", {.isArray = true}, scratch),
              R"(["a",null,"NULL","b\"\\,}"])");
    EXPECT_EQ(postgresValueOf("0044-03-15 BC", {.kind = Kind::Date}, scratch), "-0043-03-15");
    EXPECT_EQ(postgresValueOf("\\x41ff", {.kind = Kind::Binary}, scratch), "A\xff");
}

/// A port that takes connections and says nothing.
class SilentServer : public ::testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        ASSERT_EQ(::bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
        ASSERT_EQ(::listen(listener.get(), 4), 0);
        ASSERT_EQ(::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size), 0);
        port = std::to_string(ntohs(address.sin_port));
    }

    std::unique_ptr<Source> open(const std::string& timeout) {
        return std::ranges::find(connectors(), GetParam(), &Connector::type)
            ->open(accountWith({{"port", {port}}, {"timeout", {timeout}}}), {.name = "db"});
    }

    Descriptor listener{::socket(AF_INET, SOCK_STREAM, 0)};
    std::string port;
};

TEST_P(SilentServer, IsGivenUpOn) {
    EXPECT_THAT([&] { open("50 ms")->check({}); },
                failsWith(Fault::Unavailable, "source \"db\" (127.0.0.1:" + port + "): no answer in 0.05 s"));
}

TEST_P(SilentServer, CanBeLeft) {
    std::stop_source stop;
    Descriptor accepted;
    const std::jthread server([&] {
        accepted = Descriptor(::accept(listener.get(), nullptr, nullptr));
        stop.request_stop();
    });
    EXPECT_THAT([&] { open("1 hour")->check(stop.get_token()); }, failsWith(Fault::Cancelled));
}

INSTANTIATE_TEST_SUITE_P(Databases, SilentServer, ::testing::Values("mysql", "postgres"));

}  // namespace
}  // namespace reckoner::source::db
