#pragma once

#include <format>
#include <functional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/text.h"

namespace reckoner::source {

/// Makes one SQL expression of another.
using Rewrite = std::function<std::string(const std::string&)>;

inline std::string unchanged(const std::string& sql) {
    return sql;
}

inline std::string castSql(std::string_view sql, std::string_view engineType) {
    return std::format("CAST({} AS {})", sql, engineType);
}

/// How a stored value becomes a value of a column's type.
struct Conversion {
    /// Of the result. Empty if there are only nulls, which any type holds.
    std::string engineType;
    Rewrite value = unchanged;
    /// If set, a condition that finds values which `value` would refuse or alter, and what to say of one.
    Rewrite misfit;
    std::string complaint;
};

inline Conversion castTo(const std::string& engineType) {
    return {.engineType = engineType,
            .value = [=](const std::string& sql) { return castSql(sql, engineType); }};
}

/// The conversion, applied to what `first` gives.
inline Conversion after(const Rewrite& first, Conversion conversion) {
    for (Rewrite* second : {&conversion.value, &conversion.misfit}) {
        if (*second) {
            *second = [first, then = *second](const std::string& sql) { return then(first(sql)); };
        }
    }
    return conversion;
}

/// Text without the spaces around it, and null if that is all there is.
inline std::string tidied(const std::string& text) {
    return std::format("nullif(trim({}, ' ' || chr(9) || chr(10) || chr(13)), '')", text);
}

inline Error valueError(std::string_view place, std::string_view column, std::string_view value,
                        std::string_view complaint) {
    return {Fault::InvalidData, "{}: {} in column {} {}", place, quote(value), quote(column), complaint};
}

}  // namespace reckoner::source
