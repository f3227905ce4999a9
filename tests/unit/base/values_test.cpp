#include "base/number.h"
#include "base/text.h"
#include "base/time.h"
#include "support.h"

namespace reckoner {
namespace {

std::string placed(std::string_view text, int scale) {
    const auto placement = placeDecimal(text, scale);
    if (!placement) {
        return "invalid";
    }
    std::string bounds;
    appendDecimal(bounds, placement->floor, scale);
    if (placement->ceiling != placement->floor) {
        appendDecimal(bounds += "..", placement->ceiling, scale);
    }
    return bounds;
}

TEST(Number, DecimalsArePlacedWithoutRounding) {
    EXPECT_EQ(placed("10.005", 2), "10.00..10.01");
    EXPECT_EQ(placed("-0.001", 2), "-0.01..0.00");
    EXPECT_EQ(placed("+1.5e2", 2), "150.00");
    EXPECT_EQ(placed("1500e-2", 0), "15");
    EXPECT_EQ(placed(".5", 1), "0.5");
    EXPECT_EQ(placed("0e999999999999", 0), "0");
    EXPECT_EQ(placed("1e-999999999999", 0), "0..1");
    EXPECT_EQ(placeDecimal("1e40", 0)->floor, powerOfTen(38));
    for (const char* bad : {"", ".", "-", "1e", "1.2.3", "0x10", "1,000", "--1"}) {
        EXPECT_EQ(placed(bad, 2), "invalid") << bad;
    }
}

TEST(Number, DoublesKeepTheirOrder) {
    const std::vector<double> ascending = {-HUGE_VAL, -1e300, -1, -5e-324, 0, 5e-324, 1, HUGE_VAL, NAN};
    EXPECT_TRUE(std::ranges::is_sorted(ascending, std::less_equal(), numberOfDouble));
    EXPECT_EQ(numberOfDouble(-0.0), numberOfDouble(0.0));
    EXPECT_EQ(numberOfDouble(-NAN), numberOfDouble(NAN));
    EXPECT_EQ(doubleOfNumber(numberOfDouble(-0.1)), -0.1);
}

TEST(Time, DatesReadBackAsWritten) {
    for (const char* text :
         {"1970-01-01", "2024-02-29", "0001-01-01", "9999-12-31", "-0044-03-15", "+290000-12-30"}) {
        std::string written;
        appendDate(written, parseMoment(text)->seconds / secondsPerDay);
        EXPECT_EQ(written, text);
    }
    for (const char* bad :
         {"2023-02-29", "2024-13-01", "20240101", "2024-01-01T", "2024-01-01 25:00", "2024-01-01Z"}) {
        EXPECT_FALSE(parseMoment(bad)) << bad;
    }
    EXPECT_EQ(parseMoment("1970-01-01 01:00:00.25-05:30")->offsetSeconds, -19800);
}

TEST(Time, ZonesFollowDaylightSaving) {
    const TimeZone newYork = *TimeZone::named("America/New_York");
    const int64_t summer = parseMoment("2025-07-01")->seconds;
    EXPECT_EQ(newYork.toUtc(summer), summer + (4 * 3600));
    EXPECT_EQ(newYork.offsetAt(parseMoment("2025-01-01")->seconds), -5 * 3600);
    EXPECT_EQ(newYork.offsetAt(parseMoment("9999-07-01")->seconds), -4 * 3600);
    EXPECT_FALSE(TimeZone::named("Mars/Olympus"));
}

TEST(Text, SuggestsNearNamesOnly) {
    const std::vector<std::string> names = {"orderBy", "t.amount"};
    EXPECT_EQ(didYouMean("oderBy", names), R"(; did you mean "orderBy"?)");
    EXPECT_EQ(didYouMean("amount", names), R"(; did you mean "t.amount"?)");
    EXPECT_EQ(didYouMean("colour", names), "");
}

TEST(Text, ReadsQuantities) {
    EXPECT_EQ(parseByteSize("1.5 GB"), 1'500'000'000);
    EXPECT_EQ(parseDuration("5 Minutes"), std::chrono::minutes(5));
    EXPECT_FALSE(parseDuration("5"));
    EXPECT_EQ(displayWidth("张三a"), 5);
}

TEST(Files, AnUncommittedFileLeavesNothing) {
    const ScratchFolder folder = testFolder();
    const fs::path path = folder.path() / "file";
    writeFileAtomically(path, "old");
    {
        AtomicFile abandoned(path);
        abandoned.write("new");
        EXPECT_FALSE(abandoned.commitIfAbsent());
    }
    EXPECT_EQ(readFile(path), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);  // with the folder's lock
}

}  // namespace
}  // namespace reckoner
