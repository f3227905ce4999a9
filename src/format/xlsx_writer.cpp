#include "base/error.h"
#include "base/text.h"
#include "base/value_text.h"
#include "format/export_writers.h"
#include "format/xlsx_cells.h"
#include "format/zip_stream.h"

namespace reckoner::format {
namespace {

constexpr size_t mostSheetRows = 1'048'576;
constexpr size_t mostSheetColumns = 16'384;
/// Leaves room for one more row below the 4 GiB of a zip member.
constexpr uint64_t mostSheetBytes = 3ULL << 30;

constexpr std::string_view xmlDeclaration = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)";
constexpr std::string_view sheetSchema = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
constexpr std::string_view packageSchemas = "http://schemas.openxmlformats.org/package/2006";
constexpr std::string_view relationSchema =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

std::string relationXml(size_t id, std::string_view type, std::string_view target) {
    return std::format(R"(<Relationship Id="rId{}" Type="{}/{}" Target="{}"/>)", id, relationSchema, type,
                       target);
}

std::string contentTypeXml(std::string_view part, std::string_view type) {
    return std::format(
        R"(<Override PartName="/xl/{}" )"
        R"(ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"/>)",
        part, type);
}

std::string sheetPart(size_t number) {
    return std::format("worksheets/sheet{}.xml", number);
}

/// In characters. Excel shows a date or number that does not fit as ####.
size_t sheetColumnWidth(const Column& column) {
    const Kind kind = column.type.kind;
    const bool isMoment = kind == Kind::Timestamp || kind == Kind::TimestampTz;
    const bool isShort = kind == Kind::Boolean || kind == Kind::Date || kind == Kind::Time;
    const size_t values = isMoment ? 23 : isShort ? 12 : 18 + column.type.scale;
    return std::clamp<size_t>(displayWidth(column.label), values, 60) + 1;
}

class XlsxWriter final : public Writer {
public:
    XlsxWriter(std::vector<Column> columns, TimeZone zone, ByteSink sink)
        : columns_(std::move(columns)), zone_(zone), zip_(std::move(sink)) {
        addRelations("_rels/.rels", relationXml(1, "officeDocument", "xl/workbook.xml"));
        startSheet();
    }

    void write(const Batch& batch) override {
        constexpr size_t pieceBytes = 64 << 10;
        for (size_t row = 0; row < batch.rows; ++row) {
            if (sheetRows_ == mostSheetRows || zip_.memberBytes() > mostSheetBytes) {
                endSheet();
                startSheet();
            }
            startRow();
            for (size_t i = 0; i < columns_.size(); ++i) {
                appendCell(batch.columns[i], row, columns_[i].label);
            }
            endRow();
            if (xml_.size() >= pieceBytes) {
                zip_.write(xml_);
                xml_.clear();
            }
        }
    }

    void finish() override {
        endSheet();
        addWorkbook();
        zip_.finish();
    }

private:
    void startSheet() {
        zip_.startMember("xl/" + sheetPart(++sheets_));
        xml_ = std::format(R"({}<worksheet xmlns="{}"><sheetViews><sheetView workbookViewId="0">)"
                           R"(<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>)"
                           R"(</sheetView></sheetViews><cols>)",
                           xmlDeclaration, sheetSchema);
        for (size_t number = 1; const Column& column : columns_) {
            xml_ += std::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", number++,
                                sheetColumnWidth(column));
        }
        xml_ += "</cols><sheetData>";
        sheetRows_ = 0;
        startRow();
        for (const Column& column : columns_) {
            xlsx::appendHeadingCell(xml_, fitted(column.label, column.label));
        }
        endRow();
    }

    void endSheet() {
        xml_ += "</sheetData></worksheet>";
        zip_.write(xml_);
    }

    void startRow() {
        xml_ += "<row r=\"";
        appendDecimal(xml_, ++sheetRows_, 0);
        xml_ += "\">";
    }

    void endRow() {
        const size_t cells = columns_.size() + std::exchange(continuedCells_, 0);
        if (cells > mostSheetColumns) {
            throw Error(Fault::TooLarge,
                        "a row needs {} cells, and an xlsx sheet holds {}; export in another format",
                        groupedDigits(cells), groupedDigits(mostSheetColumns));
        }
        xml_ += continuedXml_;
        xml_ += "</row>";
        continuedXml_.clear();
    }

    void appendCell(const Vector& column, size_t row, std::string_view label) {
        if (column.nulls[row] != 0) {
            xml_ += "<c/>";
        } else if (column.type.holdsBytes() ||
                   !xlsx::tryAppendTypedCell(xml_, column.type, column.numbers[row], zone_)) {
            text_.clear();
            appendValueText(text_, column, row, zone_);
            xlsx::appendTextCell(xml_, fitted(text_, label));
        }
    }

    /// What the value's own cell shows. The rest of a long value goes into cells after the last column.
    std::string_view fitted(std::string_view text, std::string_view label) {
        constexpr std::string_view notice = " [continued at the end of the row]";
        if (xlsx::firstUnits(text, xlsx::mostCellUnits).size() == text.size()) {
            return text;
        }
        shortened_ = xlsx::firstUnits(text, xlsx::mostCellUnits - notice.size());
        text.remove_prefix(shortened_.size());
        xlsx::appendHeadingCell(continuedXml_, quote(label) + " continued:");
        for (++continuedCells_; !text.empty(); ++continuedCells_) {
            const std::string_view piece = xlsx::firstUnits(text, xlsx::mostCellUnits);
            xlsx::appendTextCell(continuedXml_, piece);
            text.remove_prefix(piece.size());
        }
        return shortened_ += notice;
    }

    void addWorkbook() {
        std::string sheets;
        std::string relations = relationXml(sheets_ + 1, "styles", "styles.xml");
        std::string types =
            R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
            R"(<Default Extension="xml" ContentType="application/xml"/>)" +
            contentTypeXml("workbook.xml", "sheet.main") + contentTypeXml("styles.xml", "styles");
        for (size_t number = 1; number <= sheets_; ++number) {
            sheets += std::format(R"(<sheet name="Sheet{0}" sheetId="{0}" r:id="rId{0}"/>)", number);
            relations += relationXml(number, "worksheet", sheetPart(number));
            types += contentTypeXml(sheetPart(number), "worksheet");
        }
        addPart("xl/styles.xml",
                std::format(R"(<styleSheet xmlns="{}">{}</styleSheet>)", sheetSchema, xlsx::stylesXml()));
        addPart("xl/workbook.xml",
                std::format(R"(<workbook xmlns="{}" xmlns:r="{}"><bookViews><workbookView/></bookViews>)"
                            "<sheets>{}</sheets></workbook>",
                            sheetSchema, relationSchema, sheets));
        addRelations("xl/_rels/workbook.xml.rels", relations);
        addPart("[Content_Types].xml",
                std::format(R"(<Types xmlns="{}/content-types">{}</Types>)", packageSchemas, types));
    }

    void addRelations(std::string name, std::string_view relations) {
        addPart(std::move(name), std::format(R"(<Relationships xmlns="{}/relationships">{}</Relationships>)",
                                             packageSchemas, relations));
    }

    void addPart(std::string name, std::string_view xml) {
        zip_.startMember(std::move(name));
        zip_.write(xmlDeclaration);
        zip_.write(xml);
    }

    std::vector<Column> columns_;
    TimeZone zone_;
    ZipStream zip_;
    size_t sheets_ = 0;
    size_t sheetRows_ = 0;
    std::string xml_;
    std::string continuedXml_;
    size_t continuedCells_ = 0;
    std::string text_;
    std::string shortened_;
};

}  // namespace

std::unique_ptr<Writer> makeXlsxWriter(const std::vector<Column>& columns, TimeZone zone, ByteSink sink) {
    return std::make_unique<XlsxWriter>(columns, zone, std::move(sink));
}

}  // namespace reckoner::format
