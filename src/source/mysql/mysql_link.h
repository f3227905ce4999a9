#pragma once

#include <mysql.h>

#include "source/database/waiter.h"

namespace reckoner::source::db {

/// A signed-in connection, all of whose waiting goes through a Waiter.
class MysqlLink {
public:
    MysqlLink(const Account& account, const std::stop_token& stop);

    [[nodiscard]] MYSQL* handle() const { return handle_.get(); }

    /// Makes a call of the client library that may wait for the server.
    auto call(const auto& function) {
        activeWaiter() = &waiter_;
        return function();
    }
    /// Runs a statement that gives no rows.
    void execute(const std::string& sql);
    /// Throws for a call that failed: with this cause, unless it was a wait that gave up.
    [[noreturn]] void fail(Fault fault, std::string_view cause) const;

    /// Ends the connection without reading what the server is still sending.
    void sever() const;

private:
    /// The library passes no context to the function that waits for it.
    static Waiter*& activeWaiter();
    static int await(my_socket socket, my_bool isRead, int timeout);
    static void close(MYSQL* handle);

    void configure();

    const Account& account_;
    Waiter waiter_;
    std::unique_ptr<MYSQL, void (*)(MYSQL*)> handle_;
};

}  // namespace reckoner::source::db
