#include "source/postgres/postgres_values.h"

#include <charconv>

#include "base/json.h"

namespace reckoner::source::db {
namespace {

struct BuiltInType {
    unsigned id;
    unsigned arrayId;
    Kind kind;
};

// From pg_type, where these never change. Arrays of bytea are left to be text.
constexpr auto builtInTypes = std::to_array<BuiltInType>({
    {16, 1000, Kind::Boolean},       {17, 0, Kind::Binary},      {19, 1003, Kind::String},  // name
    {20, 1016, Kind::Integer},                                                              // bigint
    {21, 1005, Kind::Integer},                                                              // smallint
    {23, 1007, Kind::Integer},       {25, 1009, Kind::String},                              // text
    {26, 1028, Kind::Integer},                                                              // oid
    {114, 199, Kind::Json},          {700, 1021, Kind::Double},                             // real
    {701, 1022, Kind::Double},       {869, 1041, Kind::String},                             // inet
    {1042, 1014, Kind::String},                                                             // char
    {1043, 1015, Kind::String},                                                             // varchar
    {1082, 1182, Kind::Date},        {1083, 1183, Kind::Time},   {1114, 1115, Kind::Timestamp},
    {1184, 1185, Kind::TimestampTz}, {1186, 1187, Kind::String},  // interval
    {1700, 1231, Kind::Decimal},     {2950, 2951, Kind::String},  // uuid
    {3802, 3807, Kind::Json},                                     // jsonb
});

/// `\x00ff` as its bytes.
void appendBytea(std::string& out, std::string_view text) {
    for (size_t at = 2; at + 2 <= text.size(); at += 2) {
        uint8_t byte = 0;
        std::from_chars(text.begin() + at, text.begin() + at + 2, byte, 16);
        out += static_cast<char>(byte);
    }
}

/// `0044-03-15 BC` as `-0043-03-15`: ISO 8601 has a year 0.
void appendBeforeChrist(std::string& out, std::string_view text) {
    int year = 0;
    const char* rest = std::from_chars(text.begin(), text.end(), year).ptr;
    out += std::format("{:+05}{}", 1 - year, std::string_view(rest, text.end() - 3));
}

/// Takes an array's item off the front of `rest`, and appends it as JSON.
void moveArrayItem(std::string& out, std::string_view& rest) {
    if (!rest.starts_with('"')) {
        const std::string_view bare = rest.substr(0, rest.find_first_of(",}"));
        rest.remove_prefix(bare.size());
        bare == "NULL" ? void(out += "null") : appendJsonString(out, bare);
        return;
    }
    std::string item;
    size_t at = 1;
    for (; rest.at(at) != '"'; ++at) {
        at += rest[at] == '\\' ? 1 : 0;
        item += rest.at(at);
    }
    rest.remove_prefix(at + 1);
    appendJsonString(out, item);
}

/// `{1,NULL,"a b"}` as `["1",null,"a b"]`. Bounds in front, as in `[0:2]={...}`, are left out.
void appendArray(std::string& out, std::string_view text) {
    for (text = text.substr(text.find('{')); !text.empty();) {
        if (const size_t mark = std::string_view("{,}").find(text.front()); mark != std::string_view::npos) {
            out += "[,]"[mark];
            text.remove_prefix(1);
        } else {
            moveArrayItem(out, text);
        }
    }
}

}  // namespace

Column postgresColumnOf(std::string name, unsigned typeId, int typeModifier) {
    Column column{.name = std::move(name)};
    const auto* type = std::ranges::find_if(builtInTypes, [&](const BuiltInType& known) {
        return known.id == typeId || known.arrayId == typeId;
    });
    if (type != builtInTypes.end()) {
        column.kind = type->kind;
        column.isArray = type->arrayId == typeId;
    }
    if (const int digits = typeModifier - 4; column.kind == Kind::Decimal && digits >= 0) {
        // The scale has 11 bits and a sign. One that is negative or past the precision is left to the values.
        if (const int scale = digits & 0x7ff; scale <= digits >> 16) {
            column.precision = digits >> 16;
            column.scale = scale;
        }
    }
    return column;
}

std::string_view postgresValueOf(std::string_view text, const Column& column, std::string& scratch) {
    const Kind kind = column.kind;
    const bool hasDate = kind == Kind::Date || kind == Kind::Timestamp || kind == Kind::TimestampTz;
    scratch.clear();
    if (column.isArray) {
        appendArray(scratch, text);
    } else if (kind == Kind::Binary) {
        appendBytea(scratch, text);
    } else if (hasDate && text.ends_with(" BC")) {
        appendBeforeChrist(scratch, text);
    } else {
        return text;
    }
    return scratch;
}

}  // namespace reckoner::source::db
