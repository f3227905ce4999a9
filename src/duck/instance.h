#pragma once

#include <atomic>

#include "duck/database.h"
#include "duck/handle.h"

namespace reckoner::duck {

using ConnectionHandle = Handle<duckdb_connection, duckdb_disconnect>;

/// One opened and configured DuckDB. Its connections keep it alive.
class Instance {
public:
    explicit Instance(const Options& options);

    [[nodiscard]] ConnectionHandle connect() const;
    [[nodiscard]] const TimeZone& timeZone() const { return timeZone_; }

    /// After an internal error DuckDB refuses all further work.
    void markBroken() { broken_ = true; }
    [[nodiscard]] bool isBroken() const { return broken_; }

private:
    Handle<duckdb_database, duckdb_close> database_;
    TimeZone timeZone_;
    std::atomic<bool> broken_ = false;
};

}  // namespace reckoner::duck
