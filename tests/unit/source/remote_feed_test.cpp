#include "mock_s3.h"

namespace reckoner::source {
namespace {

using RemoteFeed = MockS3;

TEST_F(RemoteFeed, LoadsFromFootersAndFetchesOnlyWhatIsAskedFor) {
    for (int day = 1; day <= 3; ++day) {
        putParquet(std::format("t/day={}/0", day), bulkyRows(day));
    }
    const TablePtr table = tableAt("t");
    const std::string scan = scanAll(*table);
    EXPECT_EQ(table->pieces()[1].rows, 10'000U);
    EXPECT_EQ(mirroredBytes(), 0U);
    for (int again = 0; again < 2; ++again) {
        const auto pin = table->fetch(std::array{1UZ}, {});
        EXPECT_EQ(downloads, std::multiset<std::string>{"t/day=2/0"});
    }
    EXPECT_EQ(scanAll(*tableAt("t")), scan);
}

TEST_F(RemoteFeed, ReadsAFooterLongerThanItsFirstGuess) {
    const auto named = [](int i) { return std::format("{} AS a_column_with_the_number_{}", i, i); };
    putParquet("t/0", "SELECT " + join(std::views::iota(0, 1000) | std::views::transform(named) |
                                           std::ranges::to<std::vector>(),
                                       ", "));
    EXPECT_EQ(tableAt("t")->columns().size(), 1000U);
    EXPECT_EQ(mirroredBytes(), 0U);
}

TEST_F(RemoteFeed, ChecksADatasetLargerThanTheMirrorInOnePass) {
    for (int i = 0; i < 12; ++i) {
        putParquet(std::format("t/{}", i),
                   std::format("SELECT *, '20250115' AS a, '20250116' AS b FROM ({})", bulkyRows(i)));
    }
    connect("s3", settings, 400'000);
    const TablePtr table =
        feedOf({.path = "t", .columns = {formatted("a", "%Y%m%d"), formatted("b", "%Y%m%d")}})->load({});
    EXPECT_EQ(downloads.size(), 12U);
    EXPECT_THAT([&] { fetchedRows(table); }, failsWith(Fault::OutOfResources, "`limits.mirror`"));
    for (size_t piece = 0; piece < 12; ++piece) {
        ASSERT_LE(table->pieces()[piece].bytes, table->bytesPerFetch());
        const auto pin = table->fetch(std::array{piece}, {});
        const std::string sql =
            std::format("SELECT count(a) FROM ({})", table->scanSql(std::array{2UZ}, std::array{piece}));
        EXPECT_EQ(database.connect().rows({.sql = sql})[0][0], "10000");
        EXPECT_LE(mirroredBytes(), 400'000U);
    }
    EXPECT_TRUE(table->isIntact());
}

TEST_F(RemoteFeed, OutlastsAnOutage) {
    putParquet("t/day=20250115/0", "SELECT '20250116' AS due");
    const FileSpec spec{.path = "t", .columns = {formatted("due", "%Y%m%d"), formatted("day", "%Y%m%d")}};
    const std::string version = feedOf(spec)->load({})->fingerprint();
    int asked = 0;
    interfere = [&](MockRequest&, MockReply& reply) { ++asked, reply = refusal(403, "Down"); };

    const auto feed = feedOf(spec);
    EXPECT_EQ(feed->lastWhole()->fingerprint(), version);
    EXPECT_TRUE(feed->lastWhole()->isIntact());
    EXPECT_EQ(fetchedRows(feed->lastWhole()), Lines{"2025-01-16|2025-01-15"});
    EXPECT_EQ(asked, 0);
    EXPECT_THAT([&] { feed->load({}); }, isUnavailable("source \"lake\""));
    EXPECT_FALSE(feed->hasChanged({}));

    interfere = nullptr;
    EXPECT_TRUE(feed->hasChanged({}));
    EXPECT_EQ(feed->load({})->fingerprint(), version);
    EXPECT_FALSE(feed->hasChanged({}));
}

TEST_F(RemoteFeed, TriesAgainWhenOnlyTheDownloadFailed) {
    put("t/a.csv", "n\n1\n");
    interfere = [](MockRequest& request, MockReply& reply) {
        reply = isListing(request) ? reply : refusal(403, "Down");
    };
    const auto feed = feedOf({.path = "t"});
    EXPECT_THAT([&] { feed->load({}); }, isUnavailable("cannot read /bank/t/a.csv"));
    interfere = nullptr;
    EXPECT_TRUE(feed->hasChanged({}));
    EXPECT_EQ(fetchedRows(feed->load({})), Lines{"1"});
}

TEST_F(RemoteFeed, WaitsForTheMarkerOfAFolderThatIsRefilled) {
    putParquet("t/0", "SELECT 1 AS n");
    put("t/_SUCCESS", "");
    const auto feed = feedOf({.path = "t"});
    feed->load({});
    objects.clear();
    for (const char* name : {"t/0", "t/1"}) {
        EXPECT_THAT([&] { feed->load({}); }, isUnavailable("/bank/t/_SUCCESS is gone"));
        putParquet(name, "SELECT 2 AS n");
    }
    EXPECT_THAT([&] { feed->load({}); }, isUnavailable("_SUCCESS is gone"));
    put("t/_SUCCESS", "");
    EXPECT_TRUE(feed->hasChanged({}));
    EXPECT_EQ(fetchedRows(feed->load({})), Lines(2, "2"));
}

}  // namespace
}  // namespace reckoner::source
