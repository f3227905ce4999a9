#include "starter/starter.h"

#include "base/text.h"
#include "duck/quote.h"
#include "starter/field_roles.h"

namespace reckoner::starter {
namespace {

using catalog::yamlScalar;

/// A key with a list of YAML values, or nothing if there are none.
std::string yamlList(std::string_view key, std::span<const std::string> items) {
    return items.empty() ? "" : std::format("{}:\n  - {}\n", key, join(items, "\n  - "));
}

/// Spares simple SQL the backslashes that a quoted scalar would need.
std::string yamlSql(const std::string& sql) {
    const bool isPlain = std::ranges::all_of(sql, [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("_\"(*)").contains(static_cast<char>(c));
    });
    return isPlain ? sql : yamlScalar(sql);
}

std::string_view grainFor(const FieldProfile& time) {
    const double days = time.most - time.least;
    if (days <= 3 && time.type.kind != Kind::Date) {
        return "hour";
    }
    return days <= 180 ? "day" : days <= 3660 ? "month" : "year";
}

/// These bytes start the characters from U+4000 to U+9FFF.
bool hasChinese(const std::string& text) {
    return std::ranges::any_of(text, [](unsigned char c) { return c >= 0xE4 && c <= 0xE9; });
}

class StarterModel {
public:
    StarterModel(const std::string& name, const semantic::Dataset& dataset, const FieldRoles& roles)
        : name_(yamlScalar(name)),
          dataset_(dataset),
          roles_(roles),
          inChinese_(std::ranges::any_of(dataset.fields, hasChinese, &semantic::Field::name)) {
        for (const semantic::Field& field : dataset.fields) {
            taken_.insert(asciiLower(field.name));
        }
        addMeasure("count", inChinese_ ? "记录数" : "Count", "count(*)");
        for (const FieldProfile& field : roles.summed) {
            addMeasure("sum_" + field.name, inChinese_ ? field.name + "合计" : "Sum of " + field.name,
                       std::format("sum({})", duck::identifier(field.name)));
        }
        for (const FieldProfile& field : roles.averaged) {
            addMeasure("average_" + field.name, (inChinese_ ? "平均" : "Average ") + field.name,
                       std::format("avg({})", duck::identifier(field.name)));
        }
    }

    [[nodiscard]] std::string model() const {
        std::vector<std::string> dimensions;
        for (const std::string& name : dimensionNames()) {
            dimensions.push_back(yamlScalar(dataset_.name + '.' + name));
        }
        for (const FieldProfile& field : roles_.spareDimensions) {
            dimensions.push_back(yamlScalar(dataset_.name + '.' + field.name));
        }
        return std::format("kind: model\nname: {}\nfrom: {}\n", name_, yamlScalar(dataset_.name)) +
               (roles_.time ? std::format("time: {}\n", yamlScalar(roles_.time->name)) : "") +
               yamlList("dimensions", dimensions) + yamlList("measures", measures_);
    }

    [[nodiscard]] std::string dashboard() const {
        constexpr size_t mostFilters = 4;
        const auto filters = dimensionNames() | std::views::take(mostFilters) |
                             std::views::transform(yamlScalar) | std::ranges::to<std::vector>();
        return std::format("kind: dashboard\nname: {0}\nmodel: {0}\n", name_) + yamlList("filters", filters) +
               yamlList("tiles", tiles());
    }

private:
    void addMeasure(const std::string& wanted, const std::string& label, const std::string& sql) {
        const std::string name = yamlScalar(claimName(wanted, taken_));
        measureNames_.push_back(name);
        measures_.push_back(
            std::format("{{name: {}, label: {}, sql: {}}}", name, yamlScalar(label), yamlSql(sql)));
    }

    [[nodiscard]] std::vector<std::string> dimensionNames() const {
        auto names =
            roles_.dimensions | std::views::transform(&FieldProfile::name) | std::ranges::to<std::vector>();
        if (roles_.time) {
            names.insert(names.begin(), roles_.time->name);
        }
        return names;
    }

    /// What the charts show: the first sum, or else the count.
    [[nodiscard]] const std::string& leadMeasure() const {
        return measureNames_[roles_.summed.empty() ? 0 : 1];
    }

    [[nodiscard]] std::string tile(std::string_view chart, std::string_view dimensions,
                                   std::string_view more = "") const {
        return std::format("{{chart: {}, dimensions: [{}], measures: [{}]{}}}", chart, dimensions,
                           leadMeasure(), more);
    }

    [[nodiscard]] std::string breakdown(const FieldProfile& dimension) const {
        const std::string name = yamlScalar(dimension.name);
        if (roles_.summed.empty() && dimension.distinct == dimension.rows) {
            return tile("table", name);
        }
        if (dimension.distinct <= 4 && (roles_.summed.empty() || roles_.summed.front().least >= 0)) {
            return tile("pie", name);
        }
        return tile("bar", name,
                    std::format(", orderBy: [{{fieldId: {}, descending: true}}], limit: 12", leadMeasure()));
    }

    [[nodiscard]] std::vector<std::string> tiles() const {
        constexpr size_t mostNumbers = 4;
        constexpr size_t mostBreakdowns = 3;
        const auto numbers = std::span(measureNames_).first(std::min(mostNumbers, measureNames_.size()));
        std::vector tiles = {std::format("{{chart: number, label: {}, measures: [{}]}}",
                                         inChinese_ ? "概览" : "Overview", join(numbers, ", "))};
        if (roles_.time) {
            tiles.push_back(tile("line", std::format("{{name: {}, grain: {}}}", yamlScalar(roles_.time->name),
                                                     grainFor(*roles_.time))));
        }
        std::vector<std::string> narrow;
        for (const FieldProfile& dimension : roles_.dimensions | std::views::take(mostBreakdowns)) {
            tiles.push_back(breakdown(dimension));
            if (dimension.distinct <= 12) {
                narrow.push_back(yamlScalar(dimension.name));
            }
        }
        if (narrow.size() >= 2) {
            tiles.push_back(tile("pivot", narrow[0] + ", " + narrow[1],
                                 std::format(", totals: [[{}], [{}], []]", narrow[0], narrow[1])));
        }
        return tiles;
    }

    /// As YAML.
    std::string name_;
    const semantic::Dataset& dataset_;
    const FieldRoles& roles_;
    bool inChinese_;
    std::set<std::string> taken_;
    /// Both as YAML.
    std::vector<std::string> measureNames_;
    std::vector<std::string> measures_;
};

}  // namespace

std::string nameOfFile(const fs::path& path) {
    return (asciiLower(path.extension().native()) == ".gz" ? path.stem() : path).stem();
}

std::string claimName(const std::string& wanted, std::set<std::string>& taken) {
    std::string name = wanted;
    for (int copy = 2; !taken.insert(asciiLower(name)).second; ++copy) {
        name = std::format("{}_{}", wanted, copy);
    }
    return name;
}

std::string reportYaml(const std::string& name, const semantic::Dataset& dataset) {
    std::vector<std::string> columns;
    columns.reserve(dataset.fields.size());
    for (const semantic::Field& field : dataset.fields) {
        columns.push_back(yamlScalar(dataset.name + '.' + field.name));
    }
    return std::format("kind: report\nname: {}\nfrom: {}\n", yamlScalar(name), yamlScalar(dataset.name)) +
           yamlList("columns", columns);
}

std::string modelAndDashboardYaml(const std::string& name, const semantic::Dataset& dataset,
                                  const source::Table& table, duck::Connection& connection) {
    const FieldRoles roles = guessRoles(profileFields(dataset, table, connection));
    const StarterModel starter(name, dataset, roles);
    return starter.model() + "---\n" + starter.dashboard();
}

}  // namespace reckoner::starter
