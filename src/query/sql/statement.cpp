#include "query/sql/statement.h"

#include "base/json.h"
#include "base/text.h"
#include "base/utf8.h"
#include "query/direct_sql.h"

namespace reckoner::query {
namespace {

constexpr auto harmlessTableFunctions =
    std::to_array<std::string_view>({"generate_series", "json_each", "json_tree", "range", "unnest"});

constexpr auto pryingFunctions = std::to_array<std::string_view>(
    {"current_setting", "get_block_size", "getvariable", "json_serialize_plan", "pg_get_constraintdef",
     "pg_get_viewdef", "stats", "write_log"});

bool isCollecting(std::string_view function, size_t arguments) {
    constexpr auto always = std::to_array<std::string_view>(
        {"approx_top_k", "array_agg", "bitstring_agg", "group_concat", "histogram", "histogram_exact",
         "json_group_array", "json_group_object", "list", "listagg", "string_agg"});
    // With one more argument than usual, these give a list of so many.
    const bool isExtreme = function == "min" || function == "max";
    const bool isAtExtreme = function.starts_with("arg") || function == "min_by" || function == "max_by";
    return std::ranges::contains(always, function) || (isExtreme && arguments > 1) ||
           (isAtExtreme && arguments > 2);
}

/// Empty if it is absent.
std::string wordAt(const Json& node, std::string_view key) {
    const auto found = node.find(key);
    return found != node.end() && found->is_string() ? asciiLower(found->get<std::string>()) : "";
}

/// Walks DuckDB's syntax tree.
class NameGatherer {
public:
    SqlNames gather(const Json& statement) {
        walk(statement);
        const auto isTable = [&](const std::string& name) { return tableWords_.contains(name); };
        if (!readsUnnamed_ && std::ranges::none_of(lastWords_, isTable)) {  // a table's name is its whole row
            names_.columns = std::move(words_);
        }
        return std::move(names_);
    }

private:
    void walk(const Json& node) {
        if (node.is_object()) {
            return walkObject(node);
        }
        for (size_t i = 0; node.is_array() && i < node.size(); ++i) {
            walk(node[i]);
        }
    }

    void walkObject(const Json& node) {
        const size_t outside = defined_.size();
        if (const auto with = node.find("cte_map"); with != node.end()) {
            for (const Json& entry : with->at("map")) {
                walk(entry.at("value"));
                defined_.push_back(wordAt(entry, "key"));
            }
        }
        const bool wasOnDataset = isOnDataset_;
        if (const auto from = node.find("from_table"); from != node.end()) {
            isOnDataset_ = holdsDataset(*from);
        }
        node.contains("class") ? noteExpression(node) : noteSource(node);
        for (const auto& [key, child] : node.items()) {
            if (key == "right" && node.contains("cte_name")) {
                defined_.push_back(wordAt(node, "cte_name"));
            }
            if (key != "cte_map") {
                walk(child);
            }
        }
        isOnDataset_ = wasOnDataset;
        defined_.resize(outside);
    }

    [[nodiscard]] bool holdsDataset(const Json& source) const {
        if (wordAt(source, "type") == "join") {
            return holdsDataset(source.at("left")) || holdsDataset(source.at("right"));
        }
        return wordAt(source, "type") == "base_table" &&
               (!wordAt(source, "schema_name").empty() ||
                !std::ranges::contains(defined_, wordAt(source, "table_name")));
    }

    void noteSource(const Json& node) {
        const std::string type = wordAt(node, "type");
        if (type == "base_table" && holdsDataset(node)) {
            const std::string schema = wordAt(node, "schema_name");
            const std::string table = wordAt(node, "table_name");
            names_.tables.insert(schema.empty() || schema == "main" ? table : schema + '.' + table);
            tableWords_.insert({table, wordAt(node, "alias")});
            readsUnnamed_ |= !node.at("column_name_alias").empty();
        } else if (type == "table_function") {
            requireHarmless(wordAt(node.at("function"), "function_name"));
        } else if (type == "show_ref" && node.at("query").is_null()) {
            std::string shown = wordAt(node, "table_name");
            std::erase(shown, '"');
            names_.tables.insert(std::move(shown));
        } else if (type == "join") {
            readsUnnamed_ |= wordAt(node, "ref_type") == "natural";
            for (const Json& column : node.at("using_columns")) {
                words_.insert(asciiLower(column.get<std::string>()));
            }
        }
        readsUnnamed_ |= type == "pivot";
    }

    void noteExpression(const Json& node) {
        const std::string kind = wordAt(node, "class");
        if (kind == "function" || kind == "window") {
            names_.collectsRows |= isCollecting(wordAt(node, "function_name"),
                                                node.contains("children") ? node.at("children").size() : 0);
        }
        if (kind == "column_ref") {
            for (const Json& part : node.at("column_names")) {
                words_.insert(asciiLower(part.get<std::string>()));
            }
            lastWords_.insert(asciiLower(node.at("column_names").back().get<std::string>()));
        } else if (kind == "function") {
            noteCall(node);
        } else if (kind == "star" || kind == "positional_reference") {
            readsUnnamed_ |= isOnDataset_ || !wordAt(node, "relation_name").empty();
        }
    }

    void noteCall(const Json& node) {
        const std::string function = wordAt(node, "function_name");
        if (std::ranges::contains(pryingFunctions, function)) {
            throw Error(Fault::InvalidRequest, "the function {} cannot be used here", quote(function));
        }
        names_.functions.insert(function);
        // `t.name.lower()` is parsed as if `t.name` were the function's schema.
        if (const std::string receiver = wordAt(node, "schema"); !receiver.empty()) {
            words_.insert({receiver, wordAt(node, "catalog")});
            lastWords_.insert(receiver);
        }
    }

    static void requireHarmless(const std::string& function) {
        if (!std::ranges::contains(harmlessTableFunctions, function)) {
            throw Error(Fault::InvalidRequest,
                        "the table function {} cannot be used here: only datasets, {} can", quote(function),
                        join(harmlessTableFunctions | std::ranges::to<std::vector<std::string>>(), ", "));
        }
    }

    SqlNames names_;
    std::vector<std::string> defined_;
    std::set<std::string> words_;
    std::set<std::string> lastWords_;
    std::set<std::string> tableWords_;
    /// Whether the FROM of the SELECT that is being walked has a dataset.
    bool isOnDataset_ = false;
    bool readsUnnamed_ = false;
};

/// Such as ", on line 3". Empty if there is only one, or the parser does not say.
std::string lineOfError(const Json& parsed, std::string_view sql) {
    const std::string offset = wordAt(parsed, "position");
    if (offset.empty() || !trim(sql).contains('\n')) {
        return "";
    }
    auto before = sql | std::views::filter(startsCharacter) | std::views::take(std::stol(offset));
    return std::format(", on line {}", 1 + std::ranges::count(before, '\n'));
}

}  // namespace

SqlNames namesInSql(duck::Connection& connection, const std::string& sql) {
    constexpr size_t mostBytes = 200'000;
    if (sql.size() > mostBytes) {
        throw Error(Fault::TooLarge, "the SQL is over {}", byteSizeText(mostBytes));
    }
    if (sql.contains('\0')) {
        throw Error(Fault::InvalidRequest, "the SQL has a NUL character");
    }
    const auto rows = connection.rows({.sql = "SELECT json_serialize_sql($1::VARCHAR)", .parameters = {sql}});
    const Json parsed = Json::parse(rows[0][0].value(), nullptr, false);
    if (parsed.is_discarded()) {
        throw Error(Fault::InvalidRequest, "the SQL holds a number that is out of range");
    }
    if (parsed.at("error") && wordAt(parsed, "error_type") != "not implemented") {
        throw Error(Fault::InvalidRequest, "{}{}", parsed.at("error_message").get<std::string>(),
                    lineOfError(parsed, sql));
    }
    if (parsed.at("error") || parsed.at("statements").size() != 1) {
        refuseAllButOneQuery();
    }
    return NameGatherer().gather(parsed.at("statements"));
}

}  // namespace reckoner::query
