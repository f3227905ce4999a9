#include <zip.h>

#include "format/sample.h"
#include "format/zip_stream.h"

namespace reckoner::format {
namespace {

using ::testing::HasSubstr;

/// A member as libzip reads it, or nothing if the archive or the member's checksum is bad.
std::optional<std::string> unzipped(const std::string& archive, const std::string& name) {
    zip_source_t* source = zip_source_buffer_create(archive.data(), archive.size(), 0, nullptr);
    const std::unique_ptr<zip_t, decltype(&zip_discard)> zip(
        zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
    if (!zip) {
        zip_source_free(source);
        return std::nullopt;
    }
    zip_stat_t facts;
    if (zip_stat(zip.get(), name.c_str(), 0, &facts) != 0) {
        return std::nullopt;
    }
    std::string content(facts.size, '\0');
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen(zip.get(), name.c_str(), 0),
                                                                  zip_fclose);
    char past = 0;
    const bool whole = zip_fread(file.get(), content.data(), content.size()) == std::ssize(content) &&
                       zip_fread(file.get(), &past, 1) == 0;
    return whole ? std::optional(content) : std::nullopt;
}

/// Each cell under the headings: its number, or `'` and its text as the XML spells it.
std::vector<std::string> cellsOf(const Sample& sample) {
    const std::string xml = unzipped(sample.as(Format::Xlsx), "xl/worksheets/sheet1.xml").value();
    std::vector<std::string> cells;
    for (size_t at = xml.find("<c", xml.find("</row>")); at != std::string::npos;
         at = xml.find("<c", at + 1)) {
        if (xml[at + 2] == '/') {
            cells.emplace_back();
            continue;
        }
        const size_t end = xml.find("</", at);
        const size_t start = xml.rfind('>', end) + 1;
        cells.push_back((xml[end + 2] == 't' ? "'" : "") + xml.substr(start, end - start));
    }
    return cells;
}

using Cells = std::vector<std::string>;

TEST(Xlsx, NumbersStayNumbersUnlessExcelWouldRoundThem) {
    EXPECT_EQ(cellsOf(Sample().add("n", Kind::Integer, {-5, 999999999999999, 401501121320267725, null})),
              (Cells{"-5", "999999999999999", "'401501121320267725", ""}));
    EXPECT_EQ(cellsOf(Sample().add("d", Type::decimal(38, 18), {15 * powerOfTen(17), powerOfTen(18) + 1})),
              (Cells{"1.50000000000000", "'1.000000000000000001"}));
    EXPECT_EQ(cellsOf(Sample().add("x", Kind::Double, {numberOfDouble(0.1), 0, numberOfDouble(NAN)})),
              (Cells{"0.1", "0", "'NaN"}));
}

TEST(Xlsx, DatesAreRealUnlessExcelCannotHoldThem) {
    EXPECT_EQ(cellsOf(Sample().add("d", Kind::Date, {sampleDay, -25'508, -25'509, infiniteDate})),
              (Cells{"45688", "61", "'1900-02-28", "'infinity"}));
    EXPECT_EQ(cellsOf(Sample().add("t", Kind::Timestamp, {sampleMoment, sampleMoment + 1})),
              (Cells{"45688.625", "'2025-01-31T15:00:00.000001"}));
    EXPECT_EQ(cellsOf(Sample().add("t", Kind::Time, {6 * 3600 * micros, secondsPerDay * micros})),
              (Cells{"0.25", "'24:00:00"}));
    const int64_t repeatedHour = 1'762'065'000 * micros;
    EXPECT_EQ(cellsOf(Sample()
                          .in("America/New_York")
                          .add("t", Kind::TimestampTz, {sampleMoment + (7200 * micros), repeatedHour})),
              (Cells{"45688.5", "'2025-11-02T01:30:00-05:00"}));
}

TEST(Xlsx, TextStaysText) {
    EXPECT_EQ(cellsOf(Sample().add("s", Kind::String,
                                   {"=1+1", "", "<&\r\1", "_x000D_", "_x0041\1", "a_x_", "\uFFFF张"})),
              (Cells{"'=1+1", "'", "'&#60;&#38;&#13;_x0001_", "'_x005F_x000D_", "'_x005F_x0041_x0001_",
                     "'a_x_", "'_xFFFF_张"}));
}

TEST(Xlsx, LongTextContinuesAfterTheLastColumn) {
    std::string text;
    for (int i = 0; i < 20'000; ++i) {
        text += "😀";
    }
    const Cells cells = cellsOf(Sample().add("s", Kind::String, {text}).add("n", Kind::Integer, {7}));
    ASSERT_EQ(cells.size(), 4);
    const size_t notice = cells[0].find(" [continued");
    EXPECT_EQ(notice, 1 + (16'366 * 4));
    EXPECT_EQ(cells[1], "7");
    EXPECT_EQ(cells[2], "'\"s\" continued:");
    EXPECT_EQ(cells[0].substr(1, notice - 1) + cells[3].substr(1), text);
    EXPECT_EQ(cellsOf(Sample().add("s", Kind::String, {std::string(32'767, 'x')})).size(), 1);
}

TEST(Xlsx, RowsPastOneSheetGoToTheNext) {
    const std::string file = counting(1024).as(Format::Xlsx, 1024);
    EXPECT_TRUE(unzipped(file, "xl/worksheets/sheet1.xml")
                    .value()
                    .ends_with(R"(<row r="1048576"><c s="8"><v>1022</v></c></row></sheetData></worksheet>)"));
    EXPECT_THAT(unzipped(file, "xl/worksheets/sheet2.xml").value(),
                HasSubstr(R"(<t>n</t></is></c></row><row r="2"><c s="8"><v>1023</v></c></row></sheetData>)"));
    EXPECT_THAT(unzipped(file, "xl/workbook.xml").value(), HasSubstr("Sheet2"));
}

TEST(Xlsx, AnAbandonedFileDoesNotOpen) {
    const std::string file = counting(10'000).as(Format::Xlsx, 20, false);
    EXPECT_FALSE(file.empty());
    EXPECT_EQ(unzipped(file, "_rels/.rels"), std::nullopt);
}

TEST(ZipStream, WritesZip64Offsets) {
    std::string archive;
    ZipStream zip([&](std::string_view bytes) { archive += bytes; }, 10);
    for (const std::string name : {"first", "second"}) {
        zip.startMember(name);
        zip.write(name);
    }
    zip.finish();
    EXPECT_THAT(archive, HasSubstr("PK\6\6"));
    EXPECT_EQ(unzipped(archive, "first"), "first");
    EXPECT_EQ(unzipped(archive, "second"), "second");
}

}  // namespace
}  // namespace reckoner::format
