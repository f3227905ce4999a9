#include "duck/types.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <format>

namespace reckoner::duck {
namespace {

struct SimpleType {
    std::string_view spelling;
    Kind kind;
    uint8_t precision = 0;
    uint8_t scale = 0;
    /// Whether a Batch is filled from it directly.
    bool readable = true;
};

// The first entry for each of our types is the one that `engineTypeOf` gives.
constexpr auto simpleTypes = std::to_array<SimpleType>({
    {"VARCHAR", Kind::String},
    {"BIGINT", Kind::Integer},
    {"INTEGER", Kind::Integer},
    {"SMALLINT", Kind::Integer},
    {"TINYINT", Kind::Integer},
    {"UINTEGER", Kind::Integer},
    {"USMALLINT", Kind::Integer},
    {"UTINYINT", Kind::Integer},
    {"HUGEINT", Kind::Integer, 38},
    {"UBIGINT", Kind::Integer, 38},
    {"UHUGEINT", Kind::Integer, 38, 0, false},
    {"DOUBLE", Kind::Double},
    {"FLOAT", Kind::Double, 0, 0, false},
    {"BOOLEAN", Kind::Boolean},
    {"DATE", Kind::Date},
    {"TIME", Kind::Time, 0, 6},
    {"TIME_NS", Kind::Time, 0, 9},
    {"TIME WITH TIME ZONE", Kind::Time, 0, 6, false},
    {"TIMESTAMP", Kind::Timestamp, 0, 6},
    {"TIMESTAMP_NS", Kind::Timestamp, 0, 9},
    {"TIMESTAMP_MS", Kind::Timestamp, 0, 6, false},
    {"TIMESTAMP_S", Kind::Timestamp, 0, 6, false},
    {"TIMESTAMP WITH TIME ZONE", Kind::TimestampTz, 0, 6},
    {"BLOB", Kind::Binary},
    {"JSON", Kind::Json, 0, 0, false},
});

const SimpleType* findSimple(std::string_view engineType) {
    const auto* found = std::ranges::find(simpleTypes, engineType, &SimpleType::spelling);
    return found == simpleTypes.end() ? nullptr : found;
}

Type typeOfSimple(const SimpleType& simple) {
    return {.kind = simple.kind, .precision = simple.precision, .scale = simple.scale};
}

std::string_view elementType(std::string_view listType) {
    return listType.substr(0, listType.rfind('['));
}

/// JSON for a value inside a list, spelled as the same value is spelled in a row.
std::string jsonSql(const std::string& value, std::string_view engineType, int depth) {
    const auto asTextUnless = [&](const std::string& condition, const std::string& text) {
        return std::format("CASE WHEN {} THEN to_json({}) ELSE to_json({}) END", condition, value, text);
    };
    const std::string text = std::format("CAST({} AS VARCHAR)", value);
    switch (typeOf(engineType).kind) {
        case Kind::List: {
            const std::string item = std::format("item{}", depth);
            return std::format("to_json(list_transform({}, lambda {}: {}))", value, item,
                               jsonSql(item, elementType(engineType), depth + 1));
        }
        case Kind::Integer:
            return asTextUnless(std::format("CAST({0} AS HUGEINT) BETWEEN -{1} AND {1}", value, 1LL << 53),
                                text);
        case Kind::Double:
            return asTextUnless(
                std::format("isfinite({})", value),
                std::format("CASE WHEN isnan({0}) THEN 'NaN' WHEN {0} > 0 THEN 'Infinity' WHEN {0} < 0 THEN "
                            "'-Infinity' END",
                            value));
        case Kind::Timestamp:
            return std::format("to_json(replace({}, ' ', 'T'))", text);
        case Kind::TimestampTz:  // in UTC, since DuckDB would cut an old local offset to whole minutes
            return std::format(
                "to_json(replace(timezone('UTC', {0})::VARCHAR, ' ', 'T') || if(isfinite({0}), 'Z', ''))",
                value);
        case Kind::Binary:
            return std::format("to_json(to_base64({}))", value);
        case Kind::Boolean:
        case Kind::Json:
            return std::format("to_json({})", value);
        default:
            return std::format("to_json({})", text);
    }
}

}  // namespace

Type typeOf(std::string_view engineType) {
    if (const SimpleType* simple = findSimple(engineType)) {
        return typeOfSimple(*simple);
    }
    if (engineType.ends_with(']')) {
        return Type::listOf(typeOf(elementType(engineType)));
    }
    if (engineType.starts_with("DECIMAL(")) {
        const auto numberAfter = [&](char mark) {
            return std::stoi(std::string(engineType.substr(engineType.find(mark) + 1)));
        };
        return Type::decimal(numberAfter('('), numberAfter(','));
    }
    const bool nested = engineType.starts_with("STRUCT") || engineType.starts_with("MAP") ||
                        engineType.starts_with("UNION") || engineType == "VARIANT";
    return Type::of(nested ? Kind::Json : Kind::String);
}

std::string engineTypeOf(const Type& type) {
    if (type.kind == Kind::Decimal) {
        return std::format("DECIMAL({},{})", type.precision, type.scale);
    }
    if (type.kind == Kind::List) {
        return engineTypeOf(*type.element) + "[]";
    }
    return std::string(std::ranges::find(simpleTypes, type, typeOfSimple)->spelling);
}

std::string batchSql(const std::string& expression, std::string_view engineType) {
    const Type type = typeOf(engineType);
    const SimpleType* simple = findSimple(engineType);
    if (type.kind == Kind::Decimal || (simple != nullptr && simple->readable)) {
        return expression;
    }
    if (type.kind == Kind::List || type.kind == Kind::Json) {
        // Joining to '' drops the JSON type, which a cast keeps.
        return std::format("({} || '')",
                           engineType == "JSON" ? expression : jsonSql(expression, engineType, 0));
    }
    return std::format("CAST({} AS {})", expression, engineTypeOf(type));
}

}  // namespace reckoner::duck
