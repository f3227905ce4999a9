#include <fcntl.h>

#include <thread>

#include "source/fixture.h"

namespace reckoner::source {
namespace {

using Freshness = Files;

TEST_F(Freshness, FollowsAddedAndReplacedFiles) {
    writeParquet("t/a", "SELECT 1 AS n");
    const auto feed = open({.path = "t"});
    EXPECT_EQ(feed->lastWhole(), nullptr);
    EXPECT_TRUE(feed->hasChanged());
    const TablePtr first = feed->load({});
    write("t/.hidden", "");
    EXPECT_FALSE(feed->hasChanged());

    writeParquet("t/b", "SELECT 2 AS n");
    EXPECT_TRUE(feed->hasChanged());
    const TablePtr second = feed->load({});
    EXPECT_TRUE(first->isIntact());
    EXPECT_NE(second->fingerprint(), first->fingerprint());
    EXPECT_EQ(second->pieces()[0].fingerprint, first->pieces()[0].fingerprint);

    // The same size, modification time and inode.
    const auto modified = fs::last_write_time(at("t/a"));
    Descriptor::open(at("t/a"), O_WRONLY).write(readFile(at("t/b")), "a");
    fs::last_write_time(at("t/a"), modified);
    EXPECT_FALSE(first->isIntact());
    EXPECT_TRUE(feed->hasChanged());
    EXPECT_EQ(rowsOf(feed->load({})), (Lines{"2", "2"}));
}

TEST_F(Freshness, SeesChangesInFoldersThatHaveLongBeenQuiet) {
    writeParquet("t/x/a", "SELECT 1 AS n");
    writeParquet("t/y/a", "SELECT 2 AS n");
    std::this_thread::sleep_for(std::chrono::milliseconds(3100));
    const auto feed = open({.path = "t"});
    feed->load({});
    EXPECT_FALSE(feed->hasChanged());
    writeParquet("t/x/b", "SELECT 3 AS n");
    EXPECT_TRUE(feed->hasChanged());
    EXPECT_EQ(rowsOf(feed->load({})), (Lines{"1", "3", "2"}));
    Descriptor::open(at("t/y/a"), O_WRONLY).write(readFile(at("t/x/a")), "a");
    EXPECT_TRUE(feed->hasChanged());
}

TEST_F(Freshness, WaitsForTextToStopGrowing) {
    write("a.csv", "n\n1\n");
    const auto feed = open({.path = "a.csv"});
    const TablePtr whole = feed->load({});
    {
        const Descriptor file = Descriptor::open(at("a.csv"), O_WRONLY | O_APPEND);
        file.write("2\n", "a.csv");
        const std::jthread writer([&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
                file.write("2\n", "a.csv");
            }
        });
        EXPECT_THAT([&] { feed->load({}); }, failsWith(Fault::Unavailable, "a.csv is still being written"));
    }
    EXPECT_TRUE(whole->isIntact());
    EXPECT_TRUE(feed->hasChanged());
    EXPECT_EQ(feed->load({})->pieces()[0].rows, (fs::file_size(at("a.csv")) / 2) - 1);
}

TEST_F(Freshness, RestartsWithoutAskingTheEngine) {
    writeParquet("t/day=20250101/a", "SELECT '1.50' AS n");
    const FileSpec spec{.path = "t", .columns = {typed("n", Kind::Decimal), formatted("day", "%Y%m%d")}};
    const TablePtr before = load(spec);

    duck::Database blind({.timeZone = database.options().timeZone, .allowedFiles = Lines()});
    const auto feed = openLocalFiles(spec, {folder.path(), at(".state"), &blind});
    EXPECT_EQ(feed->lastWhole()->fingerprint(), before->fingerprint());
    EXPECT_EQ(scanAll(*feed->load({})), scanAll(*before));
    EXPECT_EQ(open({.path = "t"})->lastWhole(), nullptr);
}

TEST_F(Freshness, RebuildsDamagedState) {
    writeParquet("a", "SELECT 1 AS n");
    load({.path = "a"});
    const std::string state = readFile(at(".state/state"));
    for (const std::string& damaged :
         {std::string(), state.substr(0, state.size() / 2), '\x7f' + state.substr(1)}) {
        write(".state/state", damaged);
        EXPECT_EQ(open({.path = "a"})->lastWhole(), nullptr);
        EXPECT_EQ(rowsOf(load({.path = "a"})), Lines{"1"});
    }
}

TEST_F(Freshness, WaitsForTheMarkerAcrossRestarts) {
    writeParquet("t/a", "SELECT 1 AS n");
    write("t/_SUCCESS", "");
    const std::string old = load({.path = "t"})->fingerprint();

    fs::remove_all(at("t"));
    EXPECT_THAT(loading({.path = "t"}), failsWith(Fault::Unavailable, "t/_SUCCESS is gone"));
    writeParquet("t/a", "SELECT 2 AS n");
    const auto feed = open({.path = "t"});
    EXPECT_THAT([&] { feed->load({}); },
                failsWith(Fault::Unavailable, "delete " + at(".state/markers").native()));
    EXPECT_FALSE(feed->hasChanged());
    EXPECT_EQ(feed->lastWhole()->fingerprint(), old);
    EXPECT_FALSE(feed->lastWhole()->isIntact());

    write("t/_SUCCESS", "");
    EXPECT_TRUE(feed->hasChanged());
    EXPECT_EQ(rowsOf(feed->load({})), Lines{"2"});

    fs::remove(at("t/_SUCCESS"));
    EXPECT_THAT([&] { feed->load({}); }, failsWith(Fault::Unavailable));
    fs::remove(at(".state/markers"));
    EXPECT_TRUE(feed->hasChanged());
    EXPECT_EQ(rowsOf(feed->load({})), Lines{"2"});
}

TEST_F(Freshness, LetsAMarkedPartitionBeDropped) {
    for (const std::string day : {"1", "2"}) {
        writeParquet("t/day=" + day + "/a", "SELECT 0 AS n");
        write("t/day=" + day + "/_SUCCESS", "");
    }
    load({.path = "t"});
    fs::remove_all(at("t/day=1"));
    EXPECT_EQ(rowsOf(load({.path = "t"})), Lines{"0|2"});
    writeParquet("t/day=1/a", "SELECT 0 AS n");
    EXPECT_THAT(loading({.path = "t"}), failsWith(Fault::Unavailable, "t/day=1/_SUCCESS"));
}

TEST_F(Freshness, CallsAFileBrokenOnceItStaysWithoutAFooter) {
    writeParquet("t/a.parquet", "SELECT 1 AS n");
    write("t/b.parquet", readFile(at("t/a.parquet")).substr(0, 40));
    age("t/b.parquet", std::chrono::seconds(3));
    const auto feed = open({.path = "t"});
    EXPECT_THAT([&] { feed->load({}); }, failsWith(Fault::Unavailable, "t/b.parquet"));
    for (int polls = 0; polls < 1000 && !feed->hasChanged(); ++polls) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    EXPECT_TRUE(feed->hasChanged());
    EXPECT_THAT([&] { feed->load({}); }, isInvalid("t/b.parquet has no readable Parquet footer"));
    EXPECT_FALSE(feed->hasChanged());
}

TEST_F(Freshness, TriesAgainAfterACancelledLoad) {
    writeParquet("a", "SELECT 1 AS n");
    const auto feed = open({.path = "a"});
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THAT([&] { feed->load(stop.get_token()); }, failsWith(Fault::Cancelled));
    EXPECT_TRUE(feed->hasChanged());
}

}  // namespace
}  // namespace reckoner::source
