#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>

#include "base/network.h"
#include "editing/operations.h"
#include "identity/audit.h"
#include "identity/gate.h"
#include "identity/live_directory.h"
#include "identity/outside/outside.h"
#include "identity/outside/server_certificate.h"
#include "query/service.h"

namespace reckoner::server {

struct Options {
    std::string host = "127.0.0.1";
    /// 0 picks a free one.
    uint16_t port = 8642;
    /// A prefix for every route, such as "/bi". Slashes at either end do not matter.
    std::string basePath;
    /// Whose `X-Forwarded-For` is believed.
    std::vector<Network> trustedProxies;
    /// With one, the server speaks only TLS.
    std::shared_ptr<const identity::ServerCertificate> certificate;
    /// Whose pages may call the API, with bearer tokens.
    std::vector<std::string> corsOrigins;
    /// The project's settings of these names, which `GET /me` tells.
    std::string timeZone = "UTC";
    bool exportByDefault = true;
    size_t requestBytes = 1 << 20;
    uint64_t uploadBytes = 1'000'000'000;
    size_t connections = 1024;
    std::chrono::milliseconds requestTime = std::chrono::seconds(60);
    std::chrono::milliseconds exportTime = std::chrono::hours(6);

    /// How long a connection may wait for its next request.
    std::chrono::milliseconds idleTime = std::chrono::seconds(120);
    /// How long a client may take to send a request, and how long it may go without reading an answer.
    std::chrono::milliseconds clientTime = std::chrono::seconds(60);
    /// How long requests may run on once the server is stopped.
    std::chrono::milliseconds shutdownTime = std::chrono::seconds(10);
};

/// What routes other than questions work on. Each must outlive the server.
struct Backoffice {
    store::Database* catalog = nullptr;
    identity::Audit* audit = nullptr;
    identity::LiveDirectory* directory = nullptr;
    const identity::Outside* outside = nullptr;
    project::Project* project = nullptr;
};

/// The HTTP API of docs/api.md. The service and the gate must outlive it.
class Server {
public:
    /// Starts listening, or throws with the reason. Connections wait until `run`.
    Server(Options options, query::Service& service, identity::Gate& gate, Backoffice backoffice = {});
    ~Server();

    [[nodiscard]] uint16_t port() const;

    /// Serves until stopped; call it once. Returns when every call that it made has completed.
    void run(const std::stop_token& stop);

private:
    class Listener;

    std::unique_ptr<Listener> listener_;
};

}  // namespace reckoner::server
