#pragma once

#include "source/source.h"

namespace reckoner::source {

Connector postgresConnector();

}  // namespace reckoner::source
