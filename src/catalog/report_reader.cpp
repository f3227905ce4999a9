#include <array>

#include "base/text.h"
#include "catalog/spec_readers.h"

namespace reckoner::catalog {
namespace {

Text textOf(const Node& scalar) {
    return {.value = scalar.text, .at = scalar.at};
}

ScanSpec readScan(MapReader& keys) {
    const Text dataset = keys.requiredText("dataset");
    return {.dataset = dataset, .alias = keys.text("as").value_or(dataset)};
}

ScanSpec readFrom(MapReader& report) {
    const Node* from = report.find("from");
    if (from == nullptr || from->shape == Node::Shape::Scalar) {
        const Text dataset = report.requiredText("from");
        return {.dataset = dataset, .alias = dataset};
    }
    MapReader keys(*from, "`from`", report.diagnostics());
    return readScan(keys);
}

JoinSpec readJoin(const Node& node, Diagnostics& diagnostics) {
    constexpr auto joinTypes = std::to_array<std::string_view>({"left", "inner"});
    MapReader keys(node, "a join", diagnostics);
    return {.scan = readScan(keys),
            .keepsUnmatched = keys.choice("type", joinTypes).value_or(0) == 0,
            .condition = keys.requiredText("condition")};
}

ColumnSpec readColumn(const Node& node, Diagnostics& diagnostics) {
    if (node.shape == Node::Shape::Scalar) {
        return {.name = textOf(node)};
    }
    MapReader keys(node, "a column", diagnostics);
    const auto label = keys.text("label").transform(valueOf);
    if (keys.has("sql") || (keys.has("name") && !keys.has("field"))) {
        return {.name = keys.requiredText("name"), .sql = keys.requiredText("sql"), .label = label};
    }
    return {.name = keys.requiredText("field"), .label = label};
}

std::vector<ColumnSpec> readColumns(MapReader& report, std::string_view key) {
    std::vector<ColumnSpec> columns;
    for (const Node& node : report.list(key)) {
        columns.push_back(readColumn(node, report.diagnostics()));
    }
    return columns;
}

OrderSpec readOrder(Text written) {
    const std::string_view text = trim(written.value);
    const size_t space = text.find_last_of(" \t");
    const std::string direction = space == std::string_view::npos ? "" : asciiLower(text.substr(space + 1));
    written.value = direction == "asc" || direction == "desc" ? trim(text.substr(0, space)) : text;
    return {.field = std::move(written), .descending = direction == "desc"};
}

std::optional<Window> windowOf(std::string_view text, const Location& at) {
    static constexpr auto inMonths =
        std::to_array<Unit>({{"month months", 1}, {"quarter quarters", 3}, {"year years", 12}});
    static constexpr auto inDays = std::to_array<Unit>({{"day days", 1}, {"week weeks", 7}});
    const int64_t months = parseQuantity(text, inMonths).value_or(0);
    const int64_t days = parseQuantity(text, inDays).value_or(0);
    if (months + days == 0 || months > 12'000 || days > 366'000) {
        return std::nullopt;
    }
    return Window{.months = static_cast<int>(months), .days = static_cast<int>(days), .at = at};
}

}  // namespace

ReportSpec readReport(MapReader& keys) {
    ReportSpec report{.from = readFrom(keys)};
    for (const Node& join : keys.list("joins")) {
        report.joins.push_back(readJoin(join, keys.diagnostics()));
    }
    // One that has lost its value must not quietly let every row through.
    report.where = keys.has("where") ? keys.requiredText("where") : keys.text("where");
    report.columns = readColumns(keys, "columns");
    if (keys.find("criteriaFields") != nullptr) {
        report.criteriaFields = readColumns(keys, "criteriaFields");
    }
    for (Text& written : keys.texts("orderBy")) {
        report.orderBy.push_back(readOrder(std::move(written)));
    }
    const Node* accelerate = keys.find("accelerate");
    if (accelerate != nullptr && accelerate->shape == Node::Shape::Map) {
        report.window = MapReader(*accelerate, "`accelerate`", keys.diagnostics())
                            .parsed("window", "a number of days, weeks, months, quarters or years",
                                    [&](std::string_view text) { return windowOf(text, accelerate->at); });
    } else {
        report.accelerate = keys.flag("accelerate").value_or(true);
    }
    return report;
}

}  // namespace reckoner::catalog
