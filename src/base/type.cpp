#include "base/type.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

namespace reckoner {

std::span<const std::string_view> kindNames() {
    static constexpr auto names =
        std::to_array<std::string_view>({"string", "integer", "decimal", "double", "boolean", "date", "time",
                                         "timestamp", "timestamptz", "binary", "list", "json"});
    return names;
}

std::string_view kindName(Kind kind) {
    return kindNames()[std::to_underlying(kind)];
}

std::optional<Kind> kindNamed(std::string_view name) {
    const auto names = kindNames();
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Kind>(found - names.begin()));
}

Type Type::of(Kind kind) {
    const bool hasSeconds = kind == Kind::Time || kind == Kind::Timestamp || kind == Kind::TimestampTz;
    return {.kind = kind, .scale = static_cast<uint8_t>(hasSeconds ? 6 : 0)};
}

Type Type::decimal(int precision, int scale) {
    return {.kind = Kind::Decimal,
            .precision = static_cast<uint8_t>(precision),
            .scale = static_cast<uint8_t>(scale)};
}

Type Type::listOf(Type element) {
    return {.kind = Kind::List, .element = std::make_shared<const Type>(std::move(element))};
}

std::string Type::describe() const {
    if (element) {
        return std::format("list<{}>", element->describe());
    }
    if (precision != 0) {
        return std::format("{}({},{})", kindName(kind), precision, scale);
    }
    return scale == of(kind).scale ? std::string(kindName(kind))
                                   : std::format("{}({})", kindName(kind), scale);
}

bool Type::operator==(const Type& other) const {
    return kind == other.kind && precision == other.precision && scale == other.scale &&
           (element && other.element ? *element == *other.element : element == other.element);
}

}  // namespace reckoner
