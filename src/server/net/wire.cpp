#include "server/net/wire.h"

#include <boost/asio/as_tuple.hpp>
#include <poll.h>

namespace reckoner::server {

// Calls that take an error code fail only on a socket that is already dead, which the next read or write
// reports.

Wire::Wire(Socket socket, Clock::duration patience) : socket_(std::move(socket)), patience_(patience) {
    boost::system::error_code ignored;
    socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
}

Task<Wire::Read> Wire::read(std::string& input, Clock::time_point deadline) {
    if (Clock::now() >= deadline) {
        co_return Read::TimedOut;
    }
    deadline_ = deadline;
    const auto [failure, count] = co_await socket_.async_read_some(asio::buffer(buffer_), asio::as_tuple);
    deadline_ = Clock::time_point::max();
    input.append(buffer_.data(), count);
    co_return !failure                          ? Read::Bytes
    : failure == asio::error::operation_aborted ? Read::TimedOut
                                                : Read::Closed;
}

Task<bool> Wire::write(std::array<std::string_view, 3> pieces) {
    std::array<asio::const_buffer, 3> rest;
    std::ranges::transform(pieces, rest.begin(), [](std::string_view piece) { return asio::buffer(piece); });
    while (asio::buffer_size(rest) > 0) {
        deadline_ = Clock::now() + patience_;
        auto [failure, count] = co_await socket_.async_write_some(rest, asio::as_tuple);
        deadline_ = Clock::time_point::max();
        if (failure) {
            co_return false;
        }
        for (asio::const_buffer& piece : rest) {
            const size_t sent = std::min(count, piece.size());
            piece += sent;
            count -= sent;
        }
    }
    co_return true;
}

void Wire::expire(Clock::time_point now) {
    if (now >= deadline_) {
        boost::system::error_code ignored;
        socket_.cancel(ignored);
    }
}

bool Wire::clientLeft() {
    pollfd watched{.fd = socket_.native_handle(), .events = POLLRDHUP};
    return ::poll(&watched, 1, 0) > 0;
}

void Wire::resetOnClose(bool reset) {
    boost::system::error_code ignored;
    socket_.set_option(Socket::linger(reset, 0), ignored);
}

Task<> Wire::closeGently() {
    constexpr auto longestSilence = std::chrono::seconds(2);
    boost::system::error_code ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);
    const Clock::time_point end = Clock::now() + patience_;
    std::string discarded;
    while (co_await read(discarded, std::min(end, Clock::now() + longestSilence)) == Read::Bytes) {
        discarded.clear();
    }
    close();
}

void Wire::close() {
    boost::system::error_code ignored;
    socket_.close(ignored);
}

}  // namespace reckoner::server
