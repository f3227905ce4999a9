#pragma once

#include "server/http.h"

namespace reckoner::server {

/// Adds the headers of a body that is compressed.
void markGzipped(Response& response);

/// Compresses the whole body, at about a millisecond for each 400 KB.
void gzipBody(Response& response);

}  // namespace reckoner::server
