#pragma once

#include "source/source.h"

namespace reckoner::source {

/// HDFS, through WebHDFS or HttpFS.
Connector hdfsConnector();

}  // namespace reckoner::source
