#pragma once

#include <libdeflate.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"

namespace reckoner::server {

struct Reply {
    /// 0 if the connection ended first.
    int status = 0;
    /// By lower-case name.
    std::map<std::string, std::string> headers;
    std::string body;
    /// Whether the body ended as HTTP says that a whole one does.
    bool complete = false;

    [[nodiscard]] Json json() const { return Json::parse(body); }

    [[nodiscard]] std::string gunzipped() const {
        const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
            libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
        std::string plain(16 << 20, '\0');
        size_t size = 0;
        libdeflate_gzip_decompress(inflater.get(), body.data(), body.size(), plain.data(), plain.size(),
                                   &size);
        return plain.substr(0, size);
    }
};

/// A bare HTTP client on loopback, which can send what a library would not.
class Client {
public:
    /// Connect it later.
    Client() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        const timeval giveUp{.tv_sec = 30};
        ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &giveUp, sizeof giveUp);
    }

    explicit Client(uint16_t port) : Client() { connect(port); }

    bool connect(uint16_t port) {
        const sockaddr_in address{
            .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
        return ::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    }

    Client& send(std::string_view bytes) {
        ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        return *this;
    }

    Reply receiveHead() {
        Reply reply;
        if (const auto first = line()) {
            reply.status = std::stoi(first->substr(first->find(' ')));
        }
        for (auto header = line(); header && !header->empty(); header = line()) {
            const size_t colon = header->find(':');
            reply.headers[asciiLower(header->substr(0, colon))] = header->substr(colon + 2);
        }
        return reply;
    }

    Reply receive() { return receiveBody(receiveHead()); }

    Reply receiveBody(Reply reply) {
        if (reply.headers.contains("content-length")) {
            reply.complete = take(std::stoul(reply.headers["content-length"]), reply.body);
        } else if (reply.headers.contains("transfer-encoding")) {
            for (auto size = line(); size && take(std::stoul(*size, nullptr, 16), reply.body) && line();) {
                reply.complete = *size == "0";
                size = reply.complete ? std::nullopt : line();
            }
        } else {
            take(SIZE_MAX, reply.body);
            reply.complete = endedCleanly_;
        }
        return reply;
    }

    /// Waits for the server to close the connection, with nothing more sent.
    bool isClosedByServer() { return input_.empty() && !fill() && endedCleanly_; }

private:
    bool fill() {
        std::array<char, 1 << 16> buffer;
        const ssize_t count = ::recv(socket_.get(), buffer.data(), buffer.size(), 0);
        endedCleanly_ = count == 0;
        input_.append(buffer.data(), static_cast<size_t>(std::max<ssize_t>(count, 0)));
        return count > 0;
    }

    bool take(size_t count, std::string& out) {
        while (input_.size() < count && fill()) {
        }
        const bool enough = input_.size() >= count;
        out.append(input_, 0, count);
        input_.erase(0, count);
        return enough;
    }

    std::optional<std::string> line() {
        while (!input_.contains("\r\n")) {
            if (!fill()) {
                return std::nullopt;
            }
        }
        std::string text;
        take(input_.find("\r\n") + 2, text);
        return text.substr(0, text.size() - 2);
    }

    Descriptor socket_;
    std::string input_;
    bool endedCleanly_ = false;
};

}  // namespace reckoner::server
