#include <zlib.h>

#include "source/fixture.h"

namespace reckoner::source {
namespace {

using Csv = Files;

const Lines cleanTable{"name string|amount decimal(18,2)", "a, b|1.50", "c|-2.25"};

TEST_F(Csv, ReadsAsPeopleSaveIt) {
    for (const char* content : {
             "name,amount\n\"a, b\",1.50\nc,-2.25",
             "\ufeffname,amount\r\n\"a, b\",1.50\r\n\r\nc,-2.25\r\n,\r\n",
             "name,amount\r\"a, b\",1.50\rc,-2.25\r",
             "name;amount\na, b;1,50\nc;-2,25\n",
             "name\tamount\na, b\t1.50\nc\t-2.25\n",
             "sep=:\nname:amount\na, b:1.50\nc:-2.25\n",
             "name , amount \n \"a, b\" , 1.50\n c, (2.25)\n",
             "name,amount,\n\"a, b\",1.50,\nc,2.25-\n",
             "Ledger\nname,amount\n\"a, b\",1.50\nc,−2.25\n",
             "Ledger,\n,\nname,amount\n\"a, b\",1.50\nc,-2.25\n",
             "Bank,Ours\nDay,2025-01-01\n\n,name,amount\n,\"a, b\",1.50\n,c,-2.25\n",
         }) {
        EXPECT_EQ(read("a.CSV", content), cleanTable) << content;
    }
}

TEST_F(Csv, ReadsQuotes) {
    EXPECT_EQ(read("a.csv", "a,b\n\"x\n\"\"y\"\"\",\" z \"\n\"Big\" shop,5\" disk\n=\"007\",\"\"\n"),
              (Lines{"a string|b string", "x\n\"y\"| z ", "\"Big\" shop|5\" disk", "007|NULL"}));
    EXPECT_EQ(read("a.csv", "a\n1\n\n\"\"\n"), (Lines{"a integer", "1", "NULL"}));
}

TEST_F(Csv, FollowsDeclaredSettings) {
    EXPECT_EQ(read("a.dat", "\"Ledger\n\nname|+|amount\na, b|+|1.50\nc|+|-2.25\n2 rows\n",
                   {.format = FileFormat::Csv, .delimiter = "|+|", .headerRow = 3, .footerRows = 1}),
              cleanTable);
    EXPECT_EQ(read("000000_0", "1\x01\"x\n\\N\x01y\n",
                   {.format = FileFormat::Csv, .headerRow = 0, .nullValues = {"\\N"}}),
              (Lines{"column1 integer|column2 string", "1|\"x", "NULL|y"}));
    EXPECT_THAT(reading("a.csv", "a\n", {.headerRow = 5}), isInvalid("ends before its `headerRow`"));
}

TEST_F(Csv, NamesBlankAndRepeatedColumns) {
    EXPECT_EQ(read("a.csv", ",a,A,a_2\n0,1,2,3\n"),
              (Lines{"column1 integer|a integer|A_3 integer|a_2 integer", "0|1|2|3"}));
    EXPECT_EQ(read("a.csv", ",a\nx,y\n"), (Lines{"column1 string|a string", "x|y"}));
    EXPECT_EQ(read("a.csv", "a,b\n"), (Lines{"a string|b string"}));
    EXPECT_THAT(reading("a.csv", "\n"), isInvalid("a.csv is empty"));
}

TEST_F(Csv, NeverDropsARow) {
    EXPECT_THAT(reading("a.csv", "a,b\n\"x\ny\",1\n2\n"), isInvalid("a.csv, line 4: the row has 1 fields"));
    EXPECT_THAT(reading("a.csv", "a,b\nx,y,z\nu,v,w\n"), isInvalid("line 2: the row has 3 fields"));
    EXPECT_THAT(reading("a.csv", "a,b\n1,\"x\n2,y\n"), isInvalid("line 2: a field's opening quote"));
    EXPECT_THAT(reading("a.csv", "a,b\n1,\"x\n2,\"y\"\n"), isInvalid("line 2: a field's opening quote"));
}

TEST_F(Csv, AsksWhenTheHeaderOrFooterIsInDoubt) {
    for (const char* content : {"1,2\n3,4\n", "tags\na|b\nc|d\n", "Who,,How much,\na,b,c,d\nx,y,1,2\n"}) {
        EXPECT_THAT(reading("a.csv", content), isInvalid("`headerRow`")) << content;
    }
    EXPECT_EQ(read("a.csv", "tags\na|b\n", {.headerRow = 1}), (Lines{"tags string", "a|b"}));
    const std::string totalled = "name,n\nx,1\n合计：,1\n";
    EXPECT_THAT(reading("a.csv", totalled), isInvalid("line 3: the last row looks like totals"));
    EXPECT_EQ(read("a.csv", totalled, {.footerRows = 0}).size(), 3);
    EXPECT_EQ(read("a.csv", totalled, {.footerRows = 1}).size(), 2);
}

TEST_F(Csv, DecodesOnlyTheDeclaredEncoding) {
    const std::string gbk = "name\n\xd5\xc5\xc8\xfd\x95\x32\x82\x36\n";
    EXPECT_THAT(reading("a.csv", gbk), isInvalid("a.csv, line 2: the text is not UTF-8; set `encoding`"));
    EXPECT_EQ(read("a.csv", gbk, {.encoding = "GBK"}), (Lines{"name string", "张三𠀀"}));
    EXPECT_THAT(reading("a.csv", "name\n\xd5", {.encoding = "gbk"}), isInvalid("declared `encoding`, gbk"));
    EXPECT_THAT(reading("a.csv", gbk, {.encoding = "klingon"}),
                isInvalid("`encoding` \"klingon\" is unknown"));
    const std::string wide("\xff\xfen\0\n\0x\0", 8);
    EXPECT_THAT(reading("a.csv", wide), isInvalid("`encoding`"));
    EXPECT_THAT(reading("a.csv", wide.substr(2)), isInvalid("`encoding`"));
    EXPECT_EQ(read("a.csv", wide, {.encoding = "utf-16"}), (Lines{"n string", "x"}));
}

TEST_F(Csv, ReadsGzipUnlessItIsCutShort) {
    const auto zipped = [&](std::string_view content) {
        gzFile file = gzopen(at(".zipped").c_str(), "wb");
        gzwrite(file, content.data(), static_cast<unsigned>(content.size()));
        gzclose(file);
        return readFile(at(".zipped"));
    };
    const std::string csv = zipped("name,amount\n\"a, b\",1.50\nc,-2.25\n");
    EXPECT_EQ(read("a.csv.gz", csv), cleanTable);
    EXPECT_THAT(reading("a.csv.gz", csv.substr(0, csv.size() - 6)),
                isInvalid("a.csv.gz: its gzip data is cut short"));
    writeParquet("a", "SELECT unnest([[1, NULL], [], NULL]) AS l, {'m': MAP {'k': 2}} AS s");
    EXPECT_EQ(read("a.parquet.gz", zipped(readFile(at("a")))), read({.path = "a"}));
}

TEST_F(Csv, JudgesAColumnByAllItsRows) {
    std::string content = "n,note\r\n";
    for (int row = 1; row < 500'000; ++row) {
        content += std::format("{},\"张\"\"\r\n\"\r\n", row);
    }
    write("a.csv", content + "oops,x\r\n");
    const TablePtr table = load({.path = "a.csv"});
    EXPECT_EQ(table->columns()[0].type.kind, Kind::String);
    EXPECT_EQ(table->pieces()[0].rows, 500'000);
    EXPECT_EQ(rowsOf(table, "WHERE note <> '张\"' || chr(13) || chr(10)"), Lines{"oops|x"});
    EXPECT_THAT(loading({.path = "a.csv", .columns = {typed("n", Kind::Integer)}}),
                isInvalid("a.csv, line 1000000: \"oops\" in column \"n\""));
}

TEST_F(Csv, RefusesRowsPastTheLimits) {
    EXPECT_THAT(reading("a.csv", "a" + std::string(20'000, ',')), isInvalid("limit of 16,384"));
    EXPECT_THAT(reading("a.csv", "a\n\"" + std::string(70 << 20, 'x')),
                isInvalid("line 2: the row is longer"));
}

TEST_F(Csv, KeepsAStagedFileForAsLongAsATableNeedsIt) {
    write("t/a.csv", "n\n1\n");
    write("t/b.csv", "n\n2\n");
    TablePtr old = load({.path = "t"});
    const std::string untouched = old->engineFiles()[0];
    const auto converted = fs::last_write_time(untouched);

    write("t/b.csv", "n\n3,4\n5\n");
    EXPECT_THAT(loading({.path = "t"}), isInvalid("t/b.csv"));
    EXPECT_EQ(rowsOf(open({.path = "t"})->lastWhole()), (Lines{"1", "2"}));

    write("t/b.csv", "N\n2.5\n");
    EXPECT_EQ(rowsOf(load({.path = "t"})), (Lines{"1.0", "2.5"}));
    EXPECT_EQ(fs::last_write_time(untouched), converted);
    EXPECT_TRUE(old->isIntact());
    EXPECT_EQ(rowsOf(old), (Lines{"1", "2"}));
    EXPECT_EQ(stagedFiles(), 3);
    old.reset();
    EXPECT_EQ(stagedFiles(), 2);
}

TEST_F(Csv, IsStagedAgainIfTheStateFolderIsRemoved) {
    write("a.csv", "n\n1\n");
    const auto feed = open({.path = "a.csv"});
    feed->load({});
    fs::remove_all(at(".state"));
    EXPECT_TRUE(feed->hasChanged());
    EXPECT_EQ(rowsOf(feed->load({})), Lines{"1"});
}

TEST_F(Csv, IsSharedByFeedsThatLoadAtOnce) {
    write("a.csv", "n\n1\n");
    std::vector<std::future<TablePtr>> loads(4);
    for (auto& loaded : loads) {
        loaded = std::async(std::launch::async, [&] { return load({.path = "a.csv"}); });
    }
    for (auto& loaded : loads) {
        const TablePtr table = loaded.get();
        EXPECT_TRUE(table->isIntact());
        EXPECT_EQ(rowsOf(table), Lines{"1"});
    }
    EXPECT_EQ(stagedFiles(), 1);
}

using TextFile = Files;

TEST_F(TextFile, HasARowForEachLine) {
    EXPECT_EQ(read("a.txt", "1\r\n\n 2\n3"), (Lines{"value string", "1", "", " 2", "3"}));
    EXPECT_EQ(read("a.txt", "1\n\n 2\n", {.columns = {typed("value", Kind::Integer)}}),
              (Lines{"value integer", "1", "NULL", "2"}));
    EXPECT_EQ(read("a.txt", ""), Lines{"value string"});
}

}  // namespace
}  // namespace reckoner::source
