#pragma once

#include <mysql.h>

#include "source/database/session.h"

namespace reckoner::source::db {

/// Nothing for a type that cannot be fetched faithfully.
std::optional<Column> mysqlColumnOf(const MYSQL_FIELD& field);

/// Where the client library puts one column's value in each row. Once bound, it must not move.
class MysqlCell {
public:
    explicit MysqlCell(const MYSQL_FIELD& field) : type_(field.type) {}

    [[nodiscard]] MYSQL_BIND binding();
    /// Makes room for the value, if there was none. It must then be bound and fetched again.
    bool growToFit();
    /// The value as a Row holds it.
    std::optional<std::string_view> text();

private:
    std::string_view spell(auto number);

    enum_field_types type_;
    std::vector<char> buffer_ = std::vector<char>(256);
    float float_ = 0;
    double double_ = 0;
    unsigned long length_ = 0;
    my_bool isNull_ = 0;
};

}  // namespace reckoner::source::db
