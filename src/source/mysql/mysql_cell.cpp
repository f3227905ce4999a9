#include "source/mysql/mysql_cell.h"

#include <charconv>

namespace reckoner::source::db {
namespace {

std::optional<Kind> kindOfField(const MYSQL_FIELD& field) {
    constexpr unsigned binaryCharset = 63;
    switch (field.type) {
        case MYSQL_TYPE_TINY:
        case MYSQL_TYPE_SHORT:
        case MYSQL_TYPE_INT24:
        case MYSQL_TYPE_LONG:
        case MYSQL_TYPE_LONGLONG:
        case MYSQL_TYPE_YEAR:
            return Kind::Integer;
        case MYSQL_TYPE_BIT:
            // One that is computed, as by COALESCE, comes as bits or as digits, and nothing says which.
            return field.db_length > 0 ? std::optional(Kind::Integer) : std::nullopt;
        case MYSQL_TYPE_DECIMAL:
        case MYSQL_TYPE_NEWDECIMAL:
            return Kind::Decimal;
        case MYSQL_TYPE_FLOAT:
        case MYSQL_TYPE_DOUBLE:
            return Kind::Double;
        case MYSQL_TYPE_DATE:
            return Kind::Date;
        case MYSQL_TYPE_TIME:
            return Kind::Time;
        case MYSQL_TYPE_DATETIME:
            return Kind::Timestamp;
        case MYSQL_TYPE_TIMESTAMP:
            return Kind::TimestampTz;
        case MYSQL_TYPE_JSON:
            return Kind::Json;
        case MYSQL_TYPE_NULL:
            return Kind::String;
        case MYSQL_TYPE_VARCHAR:
        case MYSQL_TYPE_VAR_STRING:
        case MYSQL_TYPE_STRING:
        case MYSQL_TYPE_TINY_BLOB:
        case MYSQL_TYPE_BLOB:
        case MYSQL_TYPE_MEDIUM_BLOB:
        case MYSQL_TYPE_LONG_BLOB:
        case MYSQL_TYPE_GEOMETRY:
            return field.charsetnr == binaryCharset ? Kind::Binary : Kind::String;
        default:
            return std::nullopt;
    }
}

uint64_t bigEndianNumber(std::string_view bytes) {
    uint64_t number = 0;
    for (const char byte : bytes) {
        number = (number << 8) | static_cast<uint8_t>(byte);
    }
    return number;
}

}  // namespace

std::optional<Column> mysqlColumnOf(const MYSQL_FIELD& field) {
    return kindOfField(field).transform([&](Kind kind) {
        const bool isUnsigned = (field.flags & UNSIGNED_FLAG) != 0;
        Column column{.name = std::string(field.name, field.name_length), .kind = kind};
        column.isUnsigned = (field.type == MYSQL_TYPE_LONGLONG && isUnsigned) ||
                            (field.type == MYSQL_TYPE_BIT && field.length >= 64);
        if (kind == Kind::Decimal) {
            // The length counts the point and the sign.
            column.scale = static_cast<int>(field.decimals);
            column.precision =
                static_cast<int>(field.length) - (column.scale > 0 ? 1 : 0) - (isUnsigned ? 0 : 1);
        }
        return column;
    });
}

MYSQL_BIND MysqlCell::binding() {
    MYSQL_BIND binding{};
    binding.length = &length_;
    binding.is_null = &isNull_;
    // As text, the library would round these.
    if (type_ == MYSQL_TYPE_FLOAT || type_ == MYSQL_TYPE_DOUBLE) {
        binding.buffer_type = type_;
        binding.buffer = type_ == MYSQL_TYPE_FLOAT ? static_cast<void*>(&float_) : &double_;
    } else {
        binding.buffer_type = MYSQL_TYPE_STRING;
        binding.buffer = buffer_.data();
        binding.buffer_length = buffer_.size();
    }
    return binding;
}

bool MysqlCell::growToFit() {
    if (isNull_ != 0 || length_ <= buffer_.size()) {
        return false;
    }
    buffer_.resize(std::bit_ceil(length_));
    return true;
}

std::string_view MysqlCell::spell(auto number) {
    return {buffer_.data(), std::to_chars(buffer_.data(), buffer_.data() + buffer_.size(), number).ptr};
}

std::optional<std::string_view> MysqlCell::text() {
    if (isNull_ != 0) {
        return std::nullopt;
    }
    const std::string_view fetched(buffer_.data(), length_);
    switch (type_) {
        case MYSQL_TYPE_FLOAT:
            return spell(float_);
        case MYSQL_TYPE_DOUBLE:
            return spell(double_);
        case MYSQL_TYPE_BIT:
            return spell(bigEndianNumber(fetched));
        default:
            return fetched;
    }
}

}  // namespace reckoner::source::db
