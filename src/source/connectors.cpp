#include "source/hdfs/hdfs.h"
#include "source/mysql/mysql.h"
#include "source/postgres/postgres.h"
#include "source/s3/s3.h"
#include "source/source.h"

namespace reckoner::source {

std::span<const Connector> connectors() {
    static const std::vector<Connector> all = {
        // Storage
        hdfsConnector(),
        s3Connector(),

        // Databases
        mysqlConnector(),
        postgresConnector(),
    };
    return all;
}

}  // namespace reckoner::source
