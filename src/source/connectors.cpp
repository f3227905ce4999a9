#include "source/source.h"

namespace reckoner::source {

std::span<const Connector> connectors() {
    static const std::vector<Connector> all = {
        // Storage

        // Databases
    };
    return all;
}

}  // namespace reckoner::source
