#include "source/typing/widening.h"

#include <algorithm>
#include <array>

#include "duck/types.h"

namespace reckoner::source {
namespace {

/// Digits before the point, of an integer or decimal.
int wholeDigitsOf(std::string_view engineType, const Type& type) {
    if (type.kind == Kind::Decimal) {
        return type.precision - type.scale;
    }
    if (engineType.ends_with("BIGINT")) {
        return engineType.starts_with('U') ? 20 : 19;
    }
    return type.precision == 0 ? 10 : type.precision;
}

bool isExactNumber(const Type& type) {
    return type.kind == Kind::Integer || type.kind == Kind::Decimal;
}

/// `lesser` is not of a later kind than `greater`.
std::optional<std::string> widerOfOrdered(const std::string& lesser, const std::string& greater) {
    const Type low = duck::typeOf(lesser);
    const Type high = duck::typeOf(greater);
    const auto are = [&](Kind first, Kind second) { return low.kind == first && high.kind == second; };
    if (isExactNumber(low) && high.kind == Kind::Decimal) {
        const int scale = std::max(low.scale, high.scale);
        const int precision = std::max(wholeDigitsOf(lesser, low), wholeDigitsOf(greater, high)) + scale;
        return precision <= 38 ? std::optional(duck::engineTypeOf(Type::decimal(precision, scale)))
                               : std::nullopt;
    }
    if (are(Kind::Integer, Kind::Double)) {
        return "DOUBLE";
    }
    if (are(Kind::List, Kind::List) && lesser.ends_with("[]") && greater.ends_with("[]")) {
        const std::string one = lesser.substr(0, lesser.size() - 2);
        const std::string other = greater.substr(0, greater.size() - 2);
        const auto element = widerType(one, other);
        const auto byCast = [&](const std::string& from) {
            const Conversion conversion = widening(from, *element);
            return from == *element || (!conversion.misfit && conversion.value("") == castSql("", *element));
        };
        if (element == "JSON") {
            return "JSON";
        }
        return element && byCast(one) && byCast(other) ? std::optional(*element + "[]") : std::nullopt;
    }
    if (low.kind == high.kind || are(Kind::Date, Kind::Timestamp) || are(Kind::String, Kind::Binary) ||
        are(Kind::List, Kind::Json)) {
        return duck::engineTypeOf({.kind = high.kind,
                                   .precision = std::max(low.precision, high.precision),
                                   .scale = std::max(low.scale, high.scale)});
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> widerType(const std::string& left, const std::string& right) {
    if (left == right) {
        return left;
    }
    return duck::typeOf(left).kind <= duck::typeOf(right).kind ? widerOfOrdered(left, right)
                                                               : widerOfOrdered(right, left);
}

Conversion widening(const std::string& from, const std::string& to) {
    if (from == to) {
        return {.engineType = to};
    }
    Conversion conversion = castTo(to);
    const Type source = duck::typeOf(from);
    if (to == "BLOB") {
        conversion.value = [](const std::string& sql) {
            return std::format("encode({})", castSql(sql, "VARCHAR"));
        };
    } else if (to == "JSON") {
        conversion.value = [from](const std::string& sql) { return asJsonSql(sql, from); };
    } else if (to == "TIMESTAMP_NS" ||
               (to == "DOUBLE" && source.kind == Kind::Integer && wholeDigitsOf(from, source) > 15)) {
        // These hold most values of the narrower type, but not all.
        conversion.misfit = [=](const std::string& sql) {
            return std::format("try(CAST({} AS {})) IS DISTINCT FROM {}", castSql(sql, to), from, sql);
        };
        conversion.complaint = std::format(
            "does not fit {}, the column's type in other files; declare its `type` under `fields`",
            duck::typeOf(to).describe());
    }
    return conversion;
}

std::string asJsonSql(const std::string& sql, const std::string& engineType) {
    return castSql(duck::batchSql(sql, engineType), "JSON");
}

}  // namespace reckoner::source
