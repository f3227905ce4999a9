#include "source/mysql/mysql.h"
#include "source/postgres/postgres.h"
#include "source/source.h"

namespace reckoner::source {

std::span<const Connector> connectors() {
    static const std::vector<Connector> all = {
        // Storage

        // Databases
        mysqlConnector(),
        postgresConnector(),
    };
    return all;
}

}  // namespace reckoner::source
