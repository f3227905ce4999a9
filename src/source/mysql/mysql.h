#pragma once

#include "source/source.h"

namespace reckoner::source {

/// MySQL and MariaDB.
Connector mysqlConnector();

}  // namespace reckoner::source
