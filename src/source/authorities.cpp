#include "source/authorities.h"

#include <cstdlib>

namespace reckoner::source {

fs::path systemAuthorities() {
    const char* chosen = std::getenv("SSL_CERT_FILE");
    if (chosen != nullptr && *chosen != '\0') {
        return chosen;
    }
    for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                               "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
        if (std::error_code ignored; fs::exists(bundle, ignored)) {
            return bundle;
        }
    }
    return {};
}

}  // namespace reckoner::source
