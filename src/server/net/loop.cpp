#include "server/net/loop.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/post.hpp>

namespace reckoner::server {

Loop::Loop(Site& site, asio::thread_pool& compressors)
    : site_(site), compressors_(compressors), keepRunning_(executor()), thread_([this] { context_.run(); }) {}

Loop::~Loop() {
    keepRunning_.reset();
}

void Loop::adopt(Socket socket, std::optional<Error> refusal, std::atomic<size_t>& count) {
    ++count;
    asio::co_spawn(executor(), serve(std::move(socket), std::move(refusal)),
                   [&count](const std::exception_ptr&) { --count; });
}

void Loop::drain(Clock::time_point deadline) {
    asio::post(executor(), [this, deadline] {
        drainDeadline_ = deadline;
        checkConnections();
    });
}

Task<> Loop::serve(Socket socket, std::optional<Error> refusal) {
    const auto connection = std::make_shared<Connection>(std::move(socket), site_, compressors_);
    const auto place = connections_.insert(connections_.end(), connection);
    if (!std::exchange(checking_, true)) {
        asio::co_spawn(executor(), keepChecking(), asio::detached);
    }
    co_await connection->run(std::move(refusal));
    connections_.erase(place);
}

/// One timer for all connections keeps timers, and watching for hang-ups, off the path of a request.
Task<> Loop::keepChecking() {
    constexpr auto interval = std::chrono::milliseconds(25);
    Timer timer(executor());
    while (!connections_.empty()) {
        timer.expires_after(interval);
        co_await timer.async_wait();
        checkConnections();
    }
    checking_ = false;
}

void Loop::checkConnections() {
    const Clock::time_point now = Clock::now();
    for (const auto& connection : connections_) {
        connection->check(now, drainDeadline_);
    }
}

}  // namespace reckoner::server
