#pragma once

#include "source/database/session.h"

namespace reckoner::source::db {

/// The most that one query of `Source::read` may give.
constexpr size_t mostRowsRead = 1'000'000;
constexpr size_t mostBytesRead = 256 << 20;

/// A source that connects anew for each use. `driver` outlives it.
std::unique_ptr<Source> openDatabase(const Driver& driver, const Settings& settings,
                                     const SourceContext& context);

template <const Driver& Chosen>
Connector connectorOf() {
    return {.type = Chosen.type,
            .isDatabase = true,
            .settings = accountSettings,
            .open = [](const Settings& settings, const SourceContext& context) {
                return openDatabase(Chosen, settings, context);
            }};
}

/// `table` or `schema.table` as SQL. A part that has a dot in it is written in double quotes or backticks.
std::string tableNameSql(std::string_view name, char nameQuote);

}  // namespace reckoner::source::db
