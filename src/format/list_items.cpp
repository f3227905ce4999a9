#include "format/list_items.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "base/time.h"
#include "base/value_text.h"

namespace reckoner::format {
namespace {

template <typename T>
T readOrThrow(std::optional<T> value, std::string_view item, const Type& type) {
    if (!value) {
        throw Error(Fault::Internal, "cannot read {} in a list as {}", quote(item), type.describe());
    }
    return *std::move(value);
}

std::string itemText(std::string_view item) {
    if (item.size() < 2 || !item.starts_with('"')) {
        return std::string(item);
    }
    return item.contains('\\') ? Json::parse(item).get<std::string>()
                               : std::string(item.substr(1, item.size() - 2));
}

/// The engine marks the years before 1 with "(BC)" after the date, where ISO 8601 counts 0, -1, and so on.
std::string withIsoYear(std::string text) {
    constexpr std::string_view mark = "(BC)";
    const size_t markAt = text.find(mark);
    if (markAt == std::string::npos || markAt == 0) {
        return text;
    }
    text.erase(markAt - 1, mark.size() + 1);
    return std::format("{:+05}{}", 1 - std::stoi(text), text.substr(text.find('-')));
}

std::optional<Int128> numberOfMoment(const std::string& written, const Type& type) {
    if (written.ends_with("infinity")) {
        const int64_t infinite = type.kind == Kind::Date ? infiniteDate : infiniteTimestamp;
        return written.starts_with('-') ? -infinite : infinite;
    }
    const std::string text = withIsoYear(written);
    const auto moment = type.kind == Kind::Time ? parseTimeOfDay(text) : parseMoment(text);
    if (!moment) {
        return std::nullopt;
    }
    if (type.kind == Kind::Date) {
        return floorDivide(moment->seconds, secondsPerDay);
    }
    const Int128 fraction = placeDecimal(std::format("0.{}0", moment->fraction), type.scale)->floor;
    return ((moment->seconds - moment->offsetSeconds.value_or(0)) * powerOfTen(type.scale)) + fraction;
}

std::optional<Int128> numberOfItemText(const std::string& text, const Type& type) {
    switch (type.kind) {
        case Kind::Boolean:
            return text == "true" ? 1 : 0;
        case Kind::Double:
            return parseDouble(text).transform(numberOfDouble);
        case Kind::Integer:
        case Kind::Decimal:
            return placeDecimal(text, type.scale).transform([](Placement place) { return place.floor; });
        default:
            return numberOfMoment(text, type);
    }
}

}  // namespace

std::vector<std::string_view> listItems(std::string_view list) {
    if (!list.starts_with('[') || !list.ends_with(']')) {
        throw Error(Fault::Internal, "{} is not a list", quote(list));
    }
    const std::string_view inside = trim(list.substr(1, list.size() - 2));
    std::vector<std::string_view> items;
    size_t start = 0;
    int depth = 0;
    bool inString = false;
    for (size_t i = 0; i < inside.size(); ++i) {
        const char c = inside[i];
        if (inString) {
            inString = c != '"';
            i += c == '\\' ? 1 : 0;
        } else if (c == '"') {
            inString = true;
        } else if (c == '[' || c == '{') {
            ++depth;
        } else if (c == ']' || c == '}') {
            --depth;
        } else if (c == ',' && depth == 0) {
            items.push_back(trim(inside.substr(start, i - start)));
            start = i + 1;
        }
    }
    if (!inside.empty()) {
        items.push_back(trim(inside.substr(start)));
    }
    return items;
}

std::string bytesOfItem(std::string_view item, const Type& type) {
    if (type.kind == Kind::Binary) {
        return readOrThrow(decodeBase64(itemText(item)), item, type);
    }
    return type.kind == Kind::String ? itemText(item) : std::string(item);
}

Int128 numberOfItem(std::string_view item, const Type& type) {
    return readOrThrow(numberOfItemText(itemText(item), type), item, type);
}

}  // namespace reckoner::format
