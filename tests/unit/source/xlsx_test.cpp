#include <zip.h>

#include "source/fixture.h"

namespace reckoner::source {
namespace {

std::string textCell(std::string_view text) {
    return std::format(R"(<c t="inlineStr"><is><t>{}</t></is></c>)", text);
}

std::string numberCell(std::string_view number, int style = 0) {
    return std::format(R"(<c s="{}"><v>{}</v></c>)", style, number);
}

std::string rowOf(const Lines& cells) {
    return "<row>" + join(cells, "") + "</row>";
}

std::string headerOf(const Lines& names) {
    return rowOf(names | std::views::transform(textCell) | std::ranges::to<Lines>());
}

class Xlsx : public Files {
protected:
    enum Style { Date = 1, Moment, Clock, Elapsed, Padded, Money };

    /// Writes `a.xlsx`, whose sheets are named S1, S2 and so on.
    void writeBook(const Lines& sheets, std::string_view properties = "") {
        const auto relationship = [](std::string_view id, std::string_view kind, std::string_view target) {
            return std::format(R"(<Relationship Id="{}" Type="urn:x/{}" Target="{}"/>)", id, kind, target);
        };
        std::map<std::string, std::string> parts;
        std::string listed;
        std::string related =
            relationship("a", "styles", "styles.xml") + relationship("b", "sharedStrings", "/xl/s.xml");
        for (size_t i = 0; i < sheets.size(); ++i) {
            const std::string name = std::format("S{}", i + 1);
            listed += std::format(R"(<x:sheet name="{0}" r:id="{0}"/>)", name);
            related += relationship(name, "worksheet", name + ".xml");
            parts["xl/" + name + ".xml"] = "<worksheet><sheetData>" + sheets[i] + "</sheetData></worksheet>";
        }
        parts["_rels/.rels"] = relationship("a", "officeDocument", "xl/workbook.xml");
        parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + related + "</Relationships>";
        parts["xl/workbook.xml"] = std::format("<workbook><workbookPr {}/>{}</workbook>", properties, listed);
        parts["xl/s.xml"] =
            "<sst><si><r><t>张</t></r><r><t>三_x000D__x005F_x0041_</t></r><rPh><t>zh</t></rPh></si></sst>";
        parts["xl/styles.xml"] = R"(<styleSheet><numFmt numFmtId="164" formatCode="yyyy&quot;年&quot;m h:mm"/>
            <numFmt numFmtId="165" formatCode="000000"/><numFmt numFmtId="166" formatCode="[Red]0.00\d&quot; days&quot;"/>
            <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>
            <xf numFmtId="164"/><xf numFmtId="21"/><xf numFmtId="46"/><xf numFmtId="165"/><xf numFmtId="166"/>
            </cellXfs></styleSheet>)";

        zip_t* archive = zip_open(at("a.xlsx").c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
        for (const auto& [name, content] : parts) {
            zip_file_add(archive, name.c_str(), zip_source_buffer(archive, content.data(), content.size(), 0),
                         0);
        }
        ASSERT_EQ(zip_close(archive), 0);
        age("a.xlsx");
    }

    const FileSpec book{.path = "a.xlsx"};
};

TEST_F(Xlsx, ReadsEveryKindOfCell) {
    writeBook(
        {headerOf({"shared", "amount", "flag", "error", "result", "text result"}) +
         rowOf({R"(<c t="s"><v>0</v></c>)", textCell("1,50"), R"(<c t="b"><v>1</v></c>)",
                R"(<c t="e"><f>1/0</f><v>#DIV/0!</v></c>)", "<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>",
                R"(<c t="str"><f>""</f><v></v></c>)"})});
    EXPECT_EQ(read(book), (Lines{"shared string|amount decimal(18,2)|flag boolean|error string|result "
                                 "decimal(18,1)|text result string",
                                 "张三\r_x0041_|1.50|true|#DIV/0!|0.3|NULL"}));
}

TEST_F(Xlsx, KeepsNumbersExact) {
    writeBook({headerOf({"a", "b", "c", "d"}) +
               rowOf({numberCell("1.1000000000000001"), numberCell("401501121320267725"),
                      numberCell("1.234", Money), numberCell("7147", Padded)}) +
               rowOf({numberCell("12345678901234.56"), textCell("5"), numberCell("1E-3"),
                      numberCell("123456", Padded)})});
    EXPECT_EQ(read(book),
              (Lines{"a decimal(18,2)|b integer|c decimal(18,3)|d string",
                     "1.10|401501121320267725|1.234|007147", "12345678901234.56|5|0.001|123456"}));
}

TEST_F(Xlsx, ReadsDatesInBothSystems) {
    const std::string sheet =
        headerOf({"a", "b", "c", "d", "e"}) +
        rowOf({numberCell("45672", Date), numberCell("45672.395833333336", Moment), numberCell("0.5", Clock),
               numberCell("1.5", Elapsed), numberCell("59", Date)});
    writeBook({sheet});
    EXPECT_EQ(read(book), (Lines{"a date|b timestamp|c time|d string|e date",
                                 "2025-01-15|2025-01-15T09:30:00|12:00:00|36:00:00|1900-02-28"}));
    writeBook({sheet}, R"(date1904="1")");
    EXPECT_EQ(rowsOf(load(book)), Lines{"2029-01-16|2029-01-16T09:30:00|12:00:00|36:00:00|1904-02-29"});
}

TEST_F(Xlsx, FindsATableBelowATitleAndAwayFromTheCorner) {
    writeBook({headerOf({"Ledger"}) + R"(<row r="4"><c r="B4"/>)" + textCell("a") + textCell("b") + "</row>" +
               R"(<row r="7"><c r="D7"><v>1</v></c></row>)"});
    EXPECT_EQ(read(book), (Lines{"a string|b integer", "NULL|1"}));
    EXPECT_THAT(loading({.path = "a.xlsx", .columns = {typed("b", Kind::Date)}}), isInvalid("a.xlsx, row 7"));
}

TEST_F(Xlsx, ChoosesTheOnlyTableOrAsks) {
    const auto table = [](std::string_view n) {
        return headerOf({"a", "b"}) + rowOf({numberCell(n), numberCell(n)});
    };
    writeBook({headerOf({"Notes"}), table("1"), ""});
    EXPECT_EQ(rowsOf(load(book)), Lines{"1|1"});
    writeBook({table("1"), table("2")});
    EXPECT_THAT(loading(book), isInvalid("set `sheet` to one of \"S1\", \"S2\""));
    EXPECT_EQ(rowsOf(load({.path = "a.xlsx", .sheet = "s2"})), Lines{"2|2"});
    EXPECT_THAT(loading({.path = "a.xlsx", .sheet = "S3"}), isInvalid("there is no `sheet` \"S3\""));
}

TEST_F(Xlsx, RefusesWhatItCannotRead) {
    writeBook({headerOf({"a"}) + rowOf({"<c><f>1+1</f><v/></c>"})});
    EXPECT_THAT(loading(book), isInvalid("row 2, column 1 has a formula but no saved result"));
    writeBook({rowOf({R"(<c t="s"><v>1</v></c>)"})});
    EXPECT_THAT(loading(book), isInvalid("no shared string"));
    writeBook({"<row>"});
    EXPECT_THAT(loading(book), isInvalid("xl/S1.xml is damaged"));
    writeBook({std::string(101'000'000, ' ')});  // NOLINT(bugprone-string-constructor)
    EXPECT_THAT(loading(book), isInvalid("a.xlsx unpacks to more than"));
    EXPECT_THAT(reading("a.xlsx", "a,b\n"), isInvalid("not an xlsx file"));
}

}  // namespace
}  // namespace reckoner::source
