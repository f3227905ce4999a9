#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace reckoner {

enum class Kind : uint8_t {
    String,
    Integer,
    Decimal,
    Double,
    Boolean,
    Date,
    Time,
    Timestamp,
    TimestampTz,
    Binary,
    List,
    Json,
};

/// The names that users write: "string", "integer" and so on, in the order of `Kind`.
std::span<const std::string_view> kindNames();
std::string_view kindName(Kind kind);
std::optional<Kind> kindNamed(std::string_view name);

/// A value is either bytes or one 128-bit number whose order is the value's order:
///
///     string, binary           the bytes
///     list, json               JSON text, which also gives their order
///     integer, boolean         the number; 0 or 1
///     decimal                  the number times 10^scale
///     double                   see numberOfDouble
///     date                     days since 1970
///     time                     10^-scale seconds since midnight
///     timestamp, timestamptz   10^-scale seconds since 1970 (in UTC, for timestamptz)
struct Type {
    Kind kind = Kind::String;
    /// Digits of a decimal. For an integer, 38 if it may not fit in 64 signed bits, else 0.
    uint8_t precision = 0;
    /// Digits after the point: of a decimal, or of the seconds of a time or timestamp (6 or 9).
    uint8_t scale = 0;
    /// Of a list.
    std::shared_ptr<const Type> element;

    /// The usual type of a kind. A decimal or list needs more: use the functions below.
    static Type of(Kind kind);
    static Type decimal(int precision, int scale);
    static Type listOf(Type element);

    [[nodiscard]] bool holdsBytes() const {
        return kind == Kind::String || kind == Kind::Binary || kind == Kind::List || kind == Kind::Json;
    }

    /// Everything that tells types apart, such as "decimal(18,2)" or "list<date>".
    [[nodiscard]] std::string describe() const;

    bool operator==(const Type& other) const;
};

}  // namespace reckoner
