#include "source/remote/mirror.h"

#include "base/parallel.h"
#include "support.h"

namespace reckoner::source {
namespace {

/// Two objects on one folder stand for two processes: they share nothing but its files and locks.
class Mirrors : public testing::Test {
protected:
    /// Each letter is a file of 100 bytes.
    Pin fetch(Mirror& from, std::string_view letters) {
        std::vector<Mirror::Item> items;
        for (const char letter : letters) {
            items.push_back({.key = {letter}, .bytes = 100});
        }
        const auto download = [&](size_t index, const ByteSink& sink) {
            ++downloads;
            sink(std::string(50, letters[index]));
            if (letters[index] == failing) {
                throw Error(Fault::Unavailable, "cut");
            }
            sink(std::string(50, letters[index]));
        };
        return from.fetch(items, download, 2, {});
    }

    [[nodiscard]] std::set<std::string> kept() const {
        std::set<std::string> names;
        for (const fs::path& file : fs::directory_iterator(path / "files")) {
            names.insert(file.filename());
        }
        return names;
    }

    ScratchFolder folder = testFolder();
    fs::path path = folder.path() / "mirror";
    Mirror mirror{path, 350, {}};
    Mirror other{path, 350, {}};
    std::atomic<int> downloads = 0;
    char failing = 0;
};

TEST_F(Mirrors, EvictsTheLeastRecentlyUsed) {
    for (const char* letter : {"a", "b", "c", "a", "d"}) {
        fetch(mirror, letter);
    }
    EXPECT_THAT(kept(), testing::ElementsAre("a", "c", "d"));
    EXPECT_EQ(downloads, 4);
}

TEST_F(Mirrors, NeverEvictsWhatAnotherHolds) {
    Pin held = fetch(other, "ab");
    for (const char* letter : {"c", "d", "e"}) {
        fetch(mirror, letter);
    }
    EXPECT_THAT(kept(), testing::ElementsAre("a", "b", "e"));
    EXPECT_THAT([&] { fetch(mirror, "cd"); }, failsWith(Fault::OutOfResources, "beside those in use"));
    EXPECT_NO_THROW(fetch(mirror, "abc"));
    held = nullptr;
    EXPECT_NO_THROW(fetch(mirror, "def"));
    EXPECT_THAT([&] { fetch(mirror, "abcd"); }, failsWith(Fault::OutOfResources, "`limits.mirror`"));
}

TEST_F(Mirrors, SweepsWhatADeadProcessLeft) {
    failing = 'a';
    EXPECT_THAT([&] { fetch(mirror, "a"); }, failsWith(Fault::Unavailable));
    EXPECT_THAT(kept(), testing::ElementsAre("a.part"));
    writeFileAtomically(path / "pins/dead", "a 100\nb 200\n");
    fetch(other, "cd");
    EXPECT_THAT(kept(), testing::ElementsAre("c", "d"));
    EXPECT_TRUE(fs::is_empty(path / "pins"));
}

TEST_F(Mirrors, ReplacesAFileThatWasCutShort) {
    fetch(mirror, "a");
    fs::resize_file(mirror.pathOf("a"), 10);
    fetch(mirror, "a");
    EXPECT_EQ(readFile(mirror.pathOf("a")), std::string(100, 'a'));
}

TEST_F(Mirrors, DownloadsAFileOnceForAllWhoWantIt) {
    forEachInParallel(8, 8, [&](size_t i) { fetch(i % 2 == 0 ? mirror : other, "abc"); });
    EXPECT_EQ(downloads, 3);
}

TEST_F(Mirrors, KeepsEveryPinnedFileWholeUnderContention) {
    forEachInParallel(4, 4, [&](size_t user) {
        Mirror own(path, 350, std::chrono::minutes(1));
        for (size_t turn = 0; turn < 20; ++turn) {
            const char letter = static_cast<char>('a' + (turn * (user + 1) % 7));
            const Pin pin = fetch(own, {&letter, 1});
            EXPECT_EQ(readFile(own.pathOf({letter})), std::string(100, letter));
        }
    });
    EXPECT_LE(kept().size(), 3U);
}

}  // namespace
}  // namespace reckoner::source
