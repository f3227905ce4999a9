#pragma once

#include <string>

namespace reckoner {

/// The host's name and this process's id, as in `bi-1:4120`.
std::string serverName();

}  // namespace reckoner
