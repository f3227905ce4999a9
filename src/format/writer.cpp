#include "format/writer.h"

#include <array>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "format/export_writers.h"

namespace reckoner::format {
namespace {

constexpr auto formatFacts = std::to_array<FormatFacts>({
    {Format::Csv, "csv", "text/csv; charset=utf-8"},
    {Format::Xlsx, "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
    {Format::Parquet, "parquet", "application/vnd.apache.parquet"},
    {Format::JsonLines, "jsonl", "application/jsonl"},
    {Format::Arrow, "arrow", "application/vnd.apache.arrow.stream"},
});

/// `a, a, a_2` becomes `a, a_3, a_2`: the first use of an id always keeps it.
void makeIdsDistinct(std::vector<Column>& columns) {
    std::set<std::string> taken;
    std::vector<Column*> repeats;
    for (Column& column : columns) {
        if (!taken.insert(column.id).second) {
            repeats.push_back(&column);
        }
    }
    for (Column* column : repeats) {
        const std::string stem = column->id;
        for (int number = 2; !taken.insert(column->id).second; ++number) {
            column->id = std::format("{}_{}", stem, number);
        }
    }
}

}  // namespace

std::span<const FormatFacts> formats() {
    return formatFacts;
}

const FormatFacts& formatNamed(std::string_view name) {
    std::vector<std::string> names;
    for (const FormatFacts& facts : formatFacts) {
        if (equalIgnoringAsciiCase(name, facts.name)) {
            return facts;
        }
        names.emplace_back(facts.name);
    }
    throw Error(Fault::InvalidRequest, "there is no export format {}; the formats are {}", quote(name),
                join(names, ", "));
}

std::unique_ptr<Writer> makeWriter(Format format, std::vector<Column> columns, TimeZone zone, ByteSink sink) {
    makeIdsDistinct(columns);
    switch (format) {
        case Format::Csv:
            return makeCsvWriter(columns, zone, std::move(sink));
        case Format::Xlsx:
            return makeXlsxWriter(columns, zone, std::move(sink));
        case Format::Parquet:
            return makeParquetWriter(columns, zone, std::move(sink));
        case Format::JsonLines:
            return makeJsonLinesWriter(columns, zone, std::move(sink));
        case Format::Arrow:
            return makeArrowWriter(columns, zone, std::move(sink));
    }
    std::unreachable();
}

}  // namespace reckoner::format
