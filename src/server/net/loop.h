#pragma once

#include <list>
#include <thread>

#include "server/net/connection.h"

namespace reckoner::server {

/// One network thread and its connections. The methods are thread-safe.
class Loop {
public:
    Loop(Site& site, asio::thread_pool& compressors);
    /// Waits for every connection to end; call `drain` first.
    ~Loop();

    [[nodiscard]] Executor executor() { return context_.get_executor(); }

    /// Serves a socket that belongs to this loop's executor. It is included in `count` meanwhile.
    void adopt(Socket socket, std::optional<Error> refusal, std::atomic<size_t>& count);

    /// Closes idle connections, and gives the others until `deadline`.
    void drain(Clock::time_point deadline);

private:
    Task<> serve(Socket socket, std::optional<Error> refusal);
    Task<> keepChecking();
    void checkConnections();

    Site& site_;
    asio::thread_pool& compressors_;
    asio::io_context context_{1};
    asio::executor_work_guard<Executor> keepRunning_;
    std::list<std::shared_ptr<Connection>> connections_;
    std::optional<Clock::time_point> drainDeadline_;
    bool checking_ = false;
    std::jthread thread_;
};

}  // namespace reckoner::server
