#include "base/value_text.h"
#include "format/export_writers.h"
#include "format/output.h"
#include "format/spreadsheet.h"

namespace reckoner::format {
namespace {

/// Semicolons and tabs count because some spreadsheets split on them.
bool needsCsvQuotes(std::string_view text) {
    return text.empty() || std::ranges::any_of(text, [](char c) {
               return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t';
           });
}

void appendCsvText(std::string& out, std::string_view text) {
    const bool quoted = needsCsvQuotes(text);
    if (quoted) {
        out += '"';
    }
    if (looksLikeFormula(text)) {
        out += '\'';
    }
    if (!quoted) {
        out += text;
        return;
    }
    for (const char c : text) {
        out.append(c == '"' ? 2 : 1, c);
    }
    out += '"';
}

class CsvWriter final : public Writer {
public:
    CsvWriter(const std::vector<Column>& columns, TimeZone zone, ByteSink sink)
        : zone_(zone), output_(std::move(sink)) {
        std::string& out = output_.pending();
        out += "\xEF\xBB\xBF";
        for (const Column& column : columns) {
            out += &column == columns.data() ? "" : ",";
            appendCsvText(out, column.label);
        }
        out += "\r\n";
    }

    void write(const Batch& batch) override {
        std::string& out = output_.pending();
        for (size_t row = 0; row < batch.rows; ++row) {
            for (const Vector& column : batch.columns) {
                if (&column != batch.columns.data()) {
                    out += ',';
                }
                if (column.nulls[row] == 0) {
                    appendField(out, column, row);
                } else if (batch.columns.size() == 1) {
                    // Readers skip blank lines, which would lose the row.
                    out += "\"\"";
                }
            }
            out += "\r\n";
            output_.passIfFull();
        }
    }

    void finish() override { output_.finish(); }

private:
    void appendField(std::string& out, const Vector& column, size_t row) {
        if (column.type.kind == Kind::String) {
            appendCsvText(out, column.bytes[row]);
        } else if (isNumeric(column.type.kind)) {
            appendNumberText(out, column.type, column.numbers[row], zone_);
        } else {
            field_.clear();
            appendValueText(field_, column, row, zone_);
            appendCsvText(out, field_);
        }
    }

    TimeZone zone_;
    Output output_;
    std::string field_;
};

}  // namespace

std::unique_ptr<Writer> makeCsvWriter(const std::vector<Column>& columns, TimeZone zone, ByteSink sink) {
    return std::make_unique<CsvWriter>(columns, zone, std::move(sink));
}

}  // namespace reckoner::format
