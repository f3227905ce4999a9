#include "dialect/duckdb/joined_rows.h"

#include "base/hash.h"
#include "base/text.h"
#include "duck/quote.h"
#include "duck/types.h"
#include "plan/rewrite/drop_unused.h"

namespace reckoner::dialect::duckdb {
namespace {

bool readsIdentityOf(const plan::Expr& tree, const plan::Scan& scan) {
    return plan::anyNode(tree, [&](const plan::Expression& node) {
        const auto* identity = node.as<plan::RowIdentity>();
        return identity != nullptr && identity->alias == scan.alias;
    });
}

/// Rows that tie in `order` are alike in all that is read, so it does not matter which gets which number.
std::string numberedSql(const std::string& select, std::vector<std::string> order) {
    std::ranges::transform(order, order.begin(), duck::identifier);
    return std::format("SELECT *, row_number() OVER ({}{}) AS {} FROM ({})", order.empty() ? "" : "ORDER BY ",
                       join(order, ", "), rowNumberColumn, select);
}

/// DuckDB moves no expression past an OFFSET, so nothing outside this sees a row that the screen stops.
std::string screenedSql(Printer& printer, const plan::Screen& screen, std::string_view columns,
                        std::string_view tables) {
    const std::string passes = printer.filter(screen.filter, screen.outputs, [&](size_t column) {
        return outputSql(printer, screen.outputs[column]);
    });
    return std::format("SELECT {} FROM {} WHERE {} OFFSET 0", columns, tables, passes);
}

struct ScanTable {
    std::string sql;
    /// Its columns as one struct under its alias, in which `alias.column` means the same. Empty for none.
    std::string packed;
};

std::string packedSql(const std::string& alias, std::vector<std::string> columns, bool isNumbered) {
    std::ranges::transform(columns, columns.begin(), duck::identifier);
    if (isNumbered) {
        columns.emplace_back(rowNumberColumn);
    }
    for (std::string& column : columns) {
        column = std::format("{1} := {0}.{1}", alias, column);
    }
    return columns.empty() ? "" : std::format("struct_pack({}) AS {}", join(columns, ", "), alias);
}

ScanTable tableSql(Printer& printer, const plan::Rows& rows, const plan::Scan& scan, bool withJoinPolicies,
                   const ScanSql& scanSql, std::span<const plan::Expr> extras) {
    std::vector<std::string> columns = rows.columnsOf(scan, withJoinPolicies);
    for (const plan::Expr& extra : extras) {
        const auto* field = extra->as<plan::Field>();
        if (field != nullptr && field->alias == scan.alias &&
            !std::ranges::contains(columns, field->column)) {
            columns.push_back(field->column);
        }
    }
    std::string select = scanSql(scan, columns);
    const auto readsIdentity = [&](const plan::Expr& tree) { return readsIdentityOf(tree, scan); };
    const bool isOutput = std::ranges::any_of(rows.outputs, readsIdentity, &plan::Output::expression);
    const bool isFrom = &scan == &rows.from;
    if (isOutput && isFrom) {
        constexpr size_t saltDigits = 12;
        printer.saltIdentities(scan.alias, Fingerprint().add(select).hex().substr(0, saltDigits));
    }
    const bool isNumbered = isOutput || std::ranges::any_of(extras, readsIdentity);
    if (isNumbered) {
        select = numberedSql(select, isOutput && !isFrom ? columns : std::vector<std::string>());
    }
    const std::string alias = duck::identifier(scan.alias);
    if (const auto screen = rows.screens.find(scan.alias); screen != rows.screens.end()) {
        select = screenedSql(printer, screen->second, "*", std::format("({}) AS {}", select, alias));
    }
    return {.sql = std::format("({}) AS {}", select, alias), .packed = packedSql(alias, columns, isNumbered)};
}

std::string selectList(Printer& printer, const plan::Rows& rows, std::span<const plan::Expr> extras) {
    std::vector<std::string> columns;
    for (size_t i = 0; i < rows.outputs.size(); ++i) {
        if (!plan::isDropped(rows.outputs[i])) {
            columns.push_back(std::format("{} AS {}", outputSql(printer, rows.outputs[i]), outputName(i)));
        }
    }
    for (size_t i = 0; i < extras.size(); ++i) {
        columns.push_back(std::format("{} AS {}", printer.comparable(extras[i]), extraName(i)));
    }
    return columns.empty() ? "NULL" : join(columns, ", ");
}

}  // namespace

std::string outputName(size_t index) {
    return std::format("c{}", index);
}

std::string outputSql(Printer& printer, const plan::Output& output) {
    return duck::batchSql(printer.expression(output.expression), output.engineType);
}

std::string extraName(size_t index) {
    return std::format("f{}", index);
}

std::string joinedSql(Printer& printer, const plan::Rows& rows,
                      const std::map<size_t, plan::Filter>& joinFilters, const ScanSql& scanSql,
                      std::span<const plan::Expr> extras) {
    std::vector<std::string> packed;
    const auto table = [&](const plan::Scan& scan) {
        ScanTable scanned = tableSql(printer, rows, scan, !joinFilters.empty(), scanSql, extras);
        if (!scanned.packed.empty()) {
            packed.push_back(std::move(scanned.packed));
        }
        return std::move(scanned.sql);
    };
    std::string sql = table(rows.from);
    const std::string columns = selectList(printer, rows, extras);
    for (size_t i = 0; i < rows.joins.size(); ++i) {
        const plan::Join& joined = rows.joins[i];
        sql += std::format(" {} JOIN {} ON {}", joined.keepsUnmatched ? "LEFT" : "INNER", table(joined.scan),
                           printer.expression(joined.condition));
        if (const auto policy = joinFilters.find(i); policy != joinFilters.end()) {
            sql += " AND " + printer.filter(policy->second, joined.policyOutputs, [&](size_t column) {
                return outputSql(printer, joined.policyOutputs[column]);
            });
        }
    }
    if (const auto screen = rows.screens.find(plan::afterJoins); screen != rows.screens.end()) {
        sql = std::format(
            "({})", screenedSql(printer, screen->second, packed.empty() ? "NULL" : join(packed, ", "), sql));
    }
    sql = std::format("SELECT {} FROM {}", columns, sql);
    for (const plan::Expr& condition : rows.conditions) {
        sql += (&condition == rows.conditions.data() ? " WHERE " : " AND ") + printer.expression(condition);
    }
    return sql;
}

}  // namespace reckoner::dialect::duckdb
