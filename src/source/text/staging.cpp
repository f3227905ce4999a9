#include "source/text/staging.h"

#include "source/text/input.h"

namespace reckoner::source {
namespace {

void readLines(const ReadJob& job, RowWriter& writer) {
    const size_t column = writer.addColumn("value");
    TextInput input(job);
    uint64_t line = 1;
    const auto takeLine = [&](size_t length) {
        std::string_view text = input.text().substr(0, length);
        input.consume(std::min(length + 1, input.text().size()));
        text.remove_suffix(text.ends_with('\r') ? 1 : 0);
        writer.beginRow(line++);
        writer.set(column, text, Origin::Line);
        writer.endRow();
    };
    while (input.readMore(line)) {
        for (size_t end = 0; (end = input.text().find('\n')) != std::string_view::npos;) {
            takeLine(end);
        }
    }
    if (!input.text().empty()) {
        takeLine(input.text().size());
    }
}

auto readerOf(FileFormat format) {
    switch (format) {
        case FileFormat::Csv:
            return readCsv;
        case FileFormat::Json:
            return readJson;
        case FileFormat::JsonLines:
            return readJsonLines;
        case FileFormat::Xlsx:
            return readXlsx;
        default:
            return readLines;
    }
}

}  // namespace

DataFile stageText(const ReadJob& job, FileFormat format) {
    for (size_t room = 0;;) {
        RowWriter writer(job, format, room);
        readerOf(format)(job, writer);
        if (auto file = writer.finish()) {
            return std::move(*file);
        }
        room = writer.columnCount();
    }
}

}  // namespace reckoner::source
