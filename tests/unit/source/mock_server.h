#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <sstream>
#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace reckoner::source {

struct MockRequest {
    /// Decoded, as are the query's values.
    std::string path;
    std::map<std::string, std::string> query;
    /// By lower-case name.
    std::map<std::string, std::string> headers;
};

struct MockReply {
    int status = 200;
    std::string body;
    /// Whole lines.
    std::string headers;
    /// Hangs up after this much of the body.
    size_t cutAt = std::string::npos;
};

/// An HTTP server on loopback, for what real ones will not do on demand. Requests are handled one at a time.
class MockServer {
public:
    explicit MockServer(std::function<MockReply(MockRequest&)> handler) : handler_(std::move(handler)) {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        if (::bind(listener_.get(), generic, size) != 0 || ::listen(listener_.get(), 64) != 0 ||
            ::getsockname(listener_.get(), generic, &size) != 0) {
            throwSystemError("listen on", "loopback");
        }
        url_ = std::format("http://127.0.0.1:{}", ntohs(address.sin_port));
        thread_ = std::jthread([this] {
            for (int client = 0; (client = ::accept(listener_.get(), nullptr, nullptr)) >= 0;) {
                serve(Descriptor(client));
            }
        });
    }
    ~MockServer() { ::shutdown(listener_.get(), SHUT_RDWR); }

    [[nodiscard]] const std::string& url() const { return url_; }

private:
    static MockRequest parse(const std::string& head) {
        MockRequest request;
        std::istringstream lines(head);
        std::string line;
        std::string target;
        lines >> line >> target;
        request.path = percentDecoded(target.substr(0, target.find('?')));
        std::istringstream query(target.contains('?') ? target.substr(target.find('?') + 1) : "");
        for (std::string pair; std::getline(query, pair, '&');) {
            request.query[pair.substr(0, pair.find('='))] = percentDecoded(pair.substr(pair.find('=') + 1));
        }
        while (std::getline(lines, line)) {
            if (const size_t colon = line.find(':'); colon != std::string::npos) {
                request.headers[asciiLower(line.substr(0, colon))] = trim(line.substr(colon + 1));
            }
        }
        return request;
    }

    void serve(const Descriptor& client) {
        std::string head;
        for (char c = 0; !head.ends_with("\r\n\r\n"); head += c) {
            if (::recv(client.get(), &c, 1, 0) != 1) {
                return;
            }
        }
        MockRequest request = parse(head);
        const MockReply reply = handler_(request);
        const std::string bytes =
            std::format("HTTP/1.1 {} Status\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}",
                        reply.status, reply.body.size(), reply.headers, reply.body.substr(0, reply.cutAt));
        ::send(client.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    }

    std::function<MockReply(MockRequest&)> handler_;
    Descriptor listener_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    std::string url_;
    std::jthread thread_;
};

}  // namespace reckoner::source
