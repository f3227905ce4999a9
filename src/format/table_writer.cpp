#include <format>

#include "base/text.h"
#include "base/value_text.h"
#include "format/output.h"
#include "format/spreadsheet.h"

namespace reckoner::format {
namespace {

constexpr std::string_view nullInTable = "NULL";

struct Control {
    unsigned codePoint = 0;
    /// 0 if there is none.
    size_t bytes = 0;
};

/// A character at the start of the text that a terminal would obey: C0, C1, a line separator, or one that
/// changes the direction of writing.
Control leadingControl(std::string_view text) {
    const auto byte = [&](size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
    if (byte(0) < 0x20 || byte(0) == 0x7F) {
        return {.codePoint = byte(0), .bytes = 1};
    }
    if (byte(0) == 0xC2 && byte(1) >= 0x80 && byte(1) < 0xA0) {
        return {.codePoint = byte(1), .bytes = 2};
    }
    const unsigned codePoint = byte(0) == 0xE2 ? 0x2000 | ((byte(1) & 0x3F) << 6) | (byte(2) & 0x3F) : 0;
    if (text.size() >= 3 &&
        ((codePoint >= 0x2028 && codePoint <= 0x202E) || (codePoint >= 0x2066 && codePoint <= 0x2069))) {
        return {.codePoint = codePoint, .bytes = 3};
    }
    return {};
}

std::string withControlsEscaped(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        const Control control = leadingControl(text);
        if (control.bytes == 0) {
            shown += text.front();
        } else if (const size_t named = std::string_view("\n\r\t").find(text.front()); named != text.npos) {
            shown += {'\\', "nrt"[named]};
        } else {
            shown += std::format("\\u{:04x}", control.codePoint);
        }
        text.remove_prefix(std::max<size_t>(control.bytes, 1));
    }
    return shown;
}

/// Widths come from the first rows. A later, wider value pushes its own line out, and is never cut.
class TableWriter final : public Writer {
public:
    TableWriter(std::vector<Column> columns, TimeZone zone, ByteSink sink)
        : columns_(std::move(columns)), zone_(zone), output_(std::move(sink)), widths_(columns_.size(), 1) {
        Cells labels;
        for (const Column& column : columns_) {
            labels.push_back(withControlsEscaped(column.label));
        }
        measure(std::move(labels));
    }

    void write(const Batch& batch) override {
        for (size_t row = 0; row < batch.rows; ++row) {
            Cells cells;
            for (const Vector& column : batch.columns) {
                cells.push_back(cellText(column, row));
            }
            measured_.empty() ? print(cells) : measure(std::move(cells));
            if (measured_.size() > mostMeasuredRows || measuredBytes_ > mostMeasuredBytes) {
                printMeasured();
            }
        }
    }

    void finish() override {
        printMeasured();
        output_.finish();
    }

private:
    using Cells = std::vector<std::string>;

    static constexpr size_t mostMeasuredRows = 1000;
    static constexpr size_t mostMeasuredBytes = 8 << 20;
    /// One huge value must not pad every line to its length.
    static constexpr size_t widestColumn = 120;

    [[nodiscard]] std::string cellText(const Vector& column, size_t row) const {
        if (column.nulls[row] != 0) {
            return std::string(nullInTable);
        }
        std::string text;
        appendValueText(text, column, row, zone_);
        return text == nullInTable ? quote(text) : withControlsEscaped(text);
    }

    void measure(Cells cells) {
        for (size_t i = 0; i < cells.size(); ++i) {
            widths_[i] = std::clamp(displayWidth(cells[i]), widths_[i], widestColumn);
            measuredBytes_ += cells[i].size();
        }
        measured_.push_back(std::move(cells));
    }

    void printMeasured() {
        for (const Cells& cells : measured_) {
            print(cells);
            if (&cells == measured_.data()) {
                printRule();
            }
        }
        measured_.clear();
    }

    void printRule() {
        Cells rule;
        for (const size_t width : widths_) {
            rule.emplace_back(width, '-');
        }
        print(rule);
    }

    void print(const Cells& cells) {
        std::string& out = output_.pending();
        size_t spacesOwed = 0;
        for (size_t i = 0; i < cells.size(); ++i) {
            const size_t padding = widths_[i] - std::min(widths_[i], displayWidth(cells[i]));
            const size_t before = isNumeric(columns_[i].type.kind) ? padding : 0;
            spacesOwed += before;
            if (!cells[i].empty()) {
                out.append(std::exchange(spacesOwed, 0), ' ');
                out += cells[i];
            }
            spacesOwed += padding - before + 2;
        }
        out += '\n';
        output_.passIfFull();
    }

    std::vector<Column> columns_;
    TimeZone zone_;
    Output output_;
    std::vector<size_t> widths_;
    /// The labels and the first rows; empty once the widths are settled.
    std::vector<Cells> measured_;
    size_t measuredBytes_ = 0;
};

}  // namespace

std::unique_ptr<Writer> makeTableWriter(std::vector<Column> columns, TimeZone zone, ByteSink sink) {
    return std::make_unique<TableWriter>(std::move(columns), zone, std::move(sink));
}

}  // namespace reckoner::format
