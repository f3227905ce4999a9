#include "base/server_name.h"

#include <unistd.h>

#include <array>
#include <format>

namespace reckoner {

std::string serverName() {
    std::array<char, 256> host{};
    ::gethostname(host.data(), host.size() - 1);
    return std::format("{}:{}", host.data(), ::getpid());
}

}  // namespace reckoner
