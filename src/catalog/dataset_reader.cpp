#include <array>

#include "base/text.h"
#include "catalog/spec_readers.h"

namespace reckoner::catalog {
namespace {

/// `decimal(18, 2)`
std::optional<Type> sizedDecimal(std::string written) {
    constexpr std::string_view opening = "decimal(";
    std::erase(written, ' ');
    const size_t comma = written.find(',');
    if (!written.starts_with(opening) || !written.ends_with(')') || comma == std::string::npos) {
        return std::nullopt;
    }
    const std::string precision = written.substr(opening.size(), comma - opening.size());
    const std::string scale = written.substr(comma + 1, written.size() - comma - 2);
    if (!isDigits(precision) || !isDigits(scale) || precision.size() > 2 || scale.size() > 2) {
        return std::nullopt;
    }
    const Type type = Type::decimal(std::stoi(precision), std::stoi(scale));
    return type.precision >= 1 && type.precision <= 38 && type.scale <= type.precision ? std::optional(type)
                                                                                       : std::nullopt;
}

std::optional<Type> readFieldType(MapReader& field) {
    const Node* written = field.find("type");
    if (written != nullptr && written->text.contains('(')) {
        return field.parsed("type", "like \"decimal(18,2)\", with up to 38 digits (and in quotes inside { })",
                            [](const std::string& text) { return sizedDecimal(asciiLower(text)); });
    }
    return field.choice("type", kindNames()).transform([](size_t kind) {
        return Type::of(static_cast<Kind>(kind));
    });
}

void readField(const Node& node, DatasetSpec& dataset, Diagnostics& diagnostics) {
    MapReader field(node, "a field", diagnostics);
    const auto column = field.text("column");
    const Text name = column ? field.text("name").value_or(*column) : field.requiredText("name");
    const FieldSpec spec{.name = name,
                         .column = column.value_or(name),
                         .label = field.text("label").transform(valueOf),
                         .id = field.text("id")};
    const source::ColumnSpec reading{.column = spec.column.value,
                                     .type = readFieldType(field),
                                     .format = field.text("format").transform(valueOf)};
    if (name.value.empty()) {
        return;
    }
    dataset.fields.push_back(spec);
    if (reading.type || reading.format) {
        dataset.files.columns.push_back(reading);
    }
}

source::FileSpec readFileSpec(MapReader& keys) {
    // In the order of source::FileFormat.
    constexpr auto formats =
        std::to_array<std::string_view>({"parquet", "csv", "json", "jsonl", "text", "xlsx"});
    constexpr auto decimalMarks = std::to_array<std::string_view>({".", ","});
    const Node* path = keys.find("path");
    source::FileSpec files{
        .path = path == nullptr ? "" : keys.withSecrets(*path, "path"),
        .format = keys.choice("format", formats).transform([](size_t i) {
            return static_cast<source::FileFormat>(i);
        }),
        .encoding = keys.text("encoding").transform(valueOf),
        .delimiter = keys.text("delimiter").transform(valueOf),
        .headerRow = keys.number("headerRow", 0, 1000),
        .footerRows = keys.number("footerRows", 0, 1000),
        .sheet = keys.text("sheet").transform(valueOf),
        .decimalMark = keys.choice("decimalMark", decimalMarks).transform([&](size_t i) {
            return decimalMarks.at(i)[0];
        }),
    };
    for (const Text& text : keys.texts("nullValues")) {
        files.nullValues.push_back(text.value);
    }
    return files;
}

void readTable(MapReader& keys, DatasetSpec& dataset) {
    const auto table = keys.text("table");
    const auto sql = keys.text("sql");
    if (!table && !sql) {
        return;
    }
    dataset.dataAt = table ? table->at : sql->at;
    dataset.table = source::TableSpec{.table = table.transform(valueOf).value_or(""),
                                      .sql = sql.transform(valueOf).value_or(""),
                                      .columns = dataset.files.columns};
    if ((table && sql) || !dataset.files.path.empty()) {
        keys.note(dataset.dataAt, "a dataset has just one of `path`, `table` and `sql`");
    } else if (!dataset.source) {
        keys.note(dataset.dataAt, "`table` and `sql` need a database as `source`");
    }
}

}  // namespace

DatasetSpec readDataset(MapReader& keys) {
    DatasetSpec dataset{.id = keys.text("id"),
                        .source = keys.text("source"),
                        .files = readFileSpec(keys),
                        .dataAt = keys.find("path") == nullptr ? keys.at() : keys.find("path")->at,
                        .key = keys.texts("key"),
                        .time = keys.text("time"),
                        .refresh = keys.duration("refresh")};
    for (const Node& field : keys.list("fields")) {
        readField(field, dataset, keys.diagnostics());
    }
    readTable(keys, dataset);
    return dataset;
}

}  // namespace reckoner::catalog
