#pragma once

#include "source/source.h"

namespace reckoner::source {

/// Any object store that speaks S3.
Connector s3Connector();

}  // namespace reckoner::source
