#pragma once

#include "source/database/account.h"

namespace reckoner::source::db {

/// A column of a result, as the server declares it.
struct Column {
    std::string name;
    /// Of its values or, in an array, of their items.
    Kind kind = Kind::String;
    bool isArray = false;
    /// Of an integer that may need all 64 bits.
    bool isUnsigned = false;
    /// Of a decimal: its declared digits, if there are any.
    int precision = 0;
    int scale = 0;
    /// Of a timestamptz whose values do not state it: seconds ahead of UTC.
    int64_t utcOffset = 0;
};

/// Values as text: numbers in decimal digits, booleans as `t` or `f`, dates and times in ISO 8601, binary
/// as the bytes themselves, and an array as JSON whose items are strings.
using Row = std::vector<std::optional<std::string_view>>;

/// One read-only transaction, whose queries all see the same moment's data. Use it from one thread, and not
/// again once it has thrown. If it ends in the middle of a query, it has the server stop that query.
class Session {
public:
    virtual ~Session() = default;

    /// Such as "MySQL 9.6.0".
    [[nodiscard]] virtual std::string server() const = 0;
    /// Starts one query. All rows of the one before must have been taken.
    virtual std::vector<Column> start(const std::string& sql) = 0;
    /// The next row, which lasts until the next call, or null after the last.
    virtual const Row* next() = 0;
};

/// What sets one kind of database apart.
struct Driver {
    std::string_view type;
    uint16_t defaultPort = 0;
    /// Encloses a name in SQL.
    char nameQuote = '"';
    /// `account` outlives the session.
    std::unique_ptr<Session> (*connect)(const Account& account, const std::stop_token& stop) = nullptr;
};

template <typename SessionType>
constexpr Driver driverOf(std::string_view type, uint16_t defaultPort, char nameQuote) {
    const auto connect = [](const Account& account, const std::stop_token& stop) -> std::unique_ptr<Session> {
        return std::make_unique<SessionType>(account, stop);
    };
    return {.type = type, .defaultPort = defaultPort, .nameQuote = nameQuote, .connect = connect};
}

/// Whether a query failed for good, by its own fault, or may succeed another time.
inline Fault faultOfSqlState(std::string_view state) {
    static constexpr auto lasting = std::to_array<std::string_view>({"0A", "21", "22", "25", "3F", "42"});
    return std::ranges::contains(lasting, state.substr(0, 2)) ? Fault::InvalidData : Fault::Unavailable;
}

constexpr std::string_view notAQuery = "the statement is not a query: it gives no columns";

/// How long a session that is ending waits for the server to take the order to stop its query.
constexpr std::chrono::milliseconds farewellTimeout(1000);

}  // namespace reckoner::source::db
