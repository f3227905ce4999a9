#include "duck/database.h"

#include <thread>

#include "duck/quote.h"
#include "duck/types.h"
#include "support.h"

namespace reckoner::duck {
namespace {

std::optional<std::string> valueOf(Database& database, const std::string& expression) {
    Connection connection = database.connect();
    const ResultColumn column = connection.describe("SELECT " + expression).front();
    return connection.rows({.sql = "SELECT " + batchSql(expression, column.engineType)})[0][0];
}

TEST(Database, ReadsEveryTypeAsUsersSpellIt) {
    Database database({.timeZone = *TimeZone::named("Asia/Kolkata")});
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"18446744073709551615::UBIGINT", "18446744073709551615"},
        {"-0.50::DECIMAL(4,2)", "-0.50"},
        {"12345678901234567890123.45", "12345678901234567890123.45"},
        {"0.5::FLOAT", "0.5"},
        {"'nan'::DOUBLE", "NaN"},
        {"DATE '2024-02-29'", "2024-02-29"},
        {"'infinity'::DATE", "infinity"},
        {"TIME '01:02:03.5'", "01:02:03.500"},
        {"TIMESTAMP_NS '1969-12-31 23:59:59.000000001'", "1969-12-31T23:59:59.000000001"},
        {"TIMESTAMP_S '2025-01-31 15:00:00'", "2025-01-31T15:00:00"},
        {"TIMESTAMPTZ '2025-01-31 23:00:00+00'", "2025-02-01T04:30:00+05:30"},
        {"'\\xFF'::BLOB", "/w=="},
        {"INTERVAL 3 DAY", "3 days"},
        {"[1, NULL, 401501121320267725]", R"([1,null,"401501121320267725"])"},
        {"[[1.50], []]", R"([["1.50"],[]])"},
        {"['inf'::DOUBLE, 2, NULL]", R"(["Infinity",2.0,null])"},
        {"[TIMESTAMPTZ '1800-01-01 00:00:00+00', 'infinity']", R"(["1800-01-01T00:00:00Z","infinity"])"},
        {"{'a': [1]}", R"({"a":[1]})"},
        {"[{'a': 1}]", R"([{"a":1}])"},
        {"1 / 0 IS NULL", "true"},
        {"fold_case('MÜLLER')", "müller"},
    };
    for (const auto& [expression, text] : cases) {
        EXPECT_EQ(valueOf(database, expression), text) << expression;
    }
    EXPECT_EQ(valueOf(database, "NULL::INTEGER[]"), std::nullopt);
    EXPECT_EQ(valueOf(database, "fold_case(NULL)"), std::nullopt);
}

TEST(Database, QuotedTextStaysText) {
    Database database;
    for (const std::string& text :
         {std::string("'; DROP TABLE t; --"), std::string("a\"b\\"), std::string("a\0b", 3)}) {
        EXPECT_EQ(valueOf(database, literal(text)), text);
    }
    EXPECT_EQ(database.connect().describe("SELECT 1 AS " + identifier("a\" b"))[0].name, "a\" b");
}

TEST(Database, AnErrorInMidStreamIsNotAShortResult) {
    Database database;
    const auto read = [&] {
        database.connect().query({.sql = "SELECT if(i < 5000000, '1', 'x')::INT FROM range(5000001) t(i)"},
                                 [](const Batch&) {});
    };
    EXPECT_THAT(read, failsWith(Fault::InvalidData, "Could not convert"));
}

TEST(Database, StopEndsARunningQuery) {
    Database database;
    std::stop_source stop;
    const std::jthread stopper([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        stop.request_stop();
    });
    const auto run = [&] {
        database.connect(stop.get_token())
            .rows({.sql = "SELECT sum(hash(i)) FROM range(1000000000000) t(i)"});
    };
    EXPECT_THAT(run, failsWith(Fault::Cancelled));
}

TEST(Database, LockedDownReachesOnlyItsFiles) {
    const ScratchFolder folder = testFolder();
    const std::string allowed = folder.path() / "allowed.txt";
    const std::string other = folder.path() / "other.txt";
    writeFileAtomically(allowed, "yes");
    writeFileAtomically(other, "no");
    Database database({.allowedFiles = std::vector{allowed}});
    const auto read = [&](const std::string& file) {
        return valueOf(database, std::format("(SELECT content FROM read_text({}))", literal(file)));
    };
    EXPECT_EQ(read(allowed), "yes");
    EXPECT_THAT([&] { read(other); }, failsWith(Fault::InvalidProject, "disabled"));
}

}  // namespace
}  // namespace reckoner::duck
