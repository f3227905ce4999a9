#include "server/net/connection.h"

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>

#include "base/log.h"
#include "base/text.h"
#include "server/client_address.h"
#include "server/cors.h"
#include "server/gzip.h"
#include "server/net/request_parser.h"
#include "server/routes.h"

namespace reckoner::server {
namespace {

constexpr size_t leastCompressedBytes = 8 << 10;
/// More would hold up the other connections of a network thread.
constexpr size_t mostBytesCompressedInPlace = 128 << 10;

std::string secondsText(std::chrono::milliseconds span) {
    return std::format("{} s", std::chrono::duration<double>(span).count());
}

Error clientGone() {
    return {Fault::Cancelled, "the client left, or stopped reading"};
}

/// Empty if the client has already left.
std::string peerOf(const Socket& socket) {
    boost::system::error_code failure;
    const std::string written = socket.remote_endpoint(failure).address().to_string();
    const auto address = Network::parse(written.substr(0, written.find('%')));
    return failure || !address ? "" : address->text();
}

asio::awaitable<void> gzipBodyAsync(Response& response) {
    gzipBody(response);
    co_return;
}

/// `route` is null if the request names none.
std::optional<Response> limitBodyFor(const Route* route, const Options& options, RequestParser& parser) {
    constexpr size_t mostFromStrangers = 16 << 10;
    if (route != nullptr && route->takesFile) {
        return parser.limitBody(options.uploadBytes, "limits.uploadBytes");
    }
    if (route != nullptr && route->access == Access::Public && options.requestBytes > mostFromStrangers) {
        return parser.limitBody(mostFromStrangers, "");
    }
    return parser.limitBody(options.requestBytes, "limits.requestBytes");
}

}  // namespace

Connection::Connection(Socket socket, Site& site, asio::thread_pool& compressors)
    : site_(site),
      compressors_(compressors),
      peer_(peerOf(socket)),
      wakeUp_(socket.get_executor(), Clock::time_point::max()),
      wire_(std::move(socket), site.options.clientTime) {}

Task<> Connection::run(std::optional<Error> refusal) {
    try {
        co_await serve(std::move(refusal));
    } catch (const std::exception&) {
        logEvent(LogLevel::Error, "connection_failed", {{"error", currentError().what()}});
    }
    wire_.close();
    logFinished();
    if (exchange_ && std::exchange(state_, State::Finishing) != State::Receiving) {
        exchange_->stop();
        while (!exchange_->hasEnded()) {
            exchange_->take();
            co_await awaitProgress();
        }
    }
}

void Connection::check(Clock::time_point now, std::optional<Clock::time_point> drainDeadline) {
    logFinished();
    drainDeadline_ = drainDeadline;
    const bool mustEnd = drainDeadline_ && (state_ == State::Idle || now >= *drainDeadline_);
    wire_.expire(mustEnd ? Clock::time_point::max() : now);
    if (state_ != State::Answering || interruption_) {
        return;
    }
    interruption_ = reasonToInterrupt(now);
    if (interruption_) {
        exchange_->stop();
        wakeUp_.cancel();
    }
}

std::optional<Error> Connection::reasonToInterrupt(Clock::time_point now) {
    // Simple clients close their sending side after the request; a quick answer should still reach them.
    constexpr auto halfCloseGrace = std::chrono::milliseconds(100);
    const TimeLimit limit = exchange_->route == nullptr ? TimeLimit() : exchange_->route->timeLimit;
    if (now - started_ >= site_.options.*limit.span) {
        return Error(Fault::TimedOut, "the request took more than {}; the limit is {} in reckoner.yaml",
                     secondsText(site_.options.*limit.span), limit.setting);
    }
    if (drainDeadline_ && now >= *drainDeadline_) {
        return Error(Fault::Unavailable, "the server is shutting down");
    }
    return now - started_ >= halfCloseGrace && wire_.clientLeft() ? std::optional(clientGone())
                                                                  : std::nullopt;
}

Task<> Connection::serve(std::optional<Error> refusal) {
    if (const auto& certificate = site_.options.certificate) {
        const auto outcome =
            co_await wire_.startTls(certificate->context().get(), Clock::now() + site_.options.clientTime);
        if (outcome == Wire::Handshake::Failed) {
            co_return;
        }
        if (outcome == Wire::Handshake::PlainHttp) {
            refusal = Error(Fault::InvalidRequest, "this server speaks TLS: use https://, not http://");
        }
    }
    while (keepAlive_) {
        if (!refusal && !co_await awaitRequest()) {
            co_return;
        }
        state_ = State::Receiving;
        started_ = Clock::now();
        exchange_ = std::make_shared<Exchange>();
        exchange_->request.overTls = wire_.hasTls();
        keepAlive_ = false;
        if (refusal) {
            exchange_->respond(errorResponse(*refusal));
        } else {
            co_await receive();
        }
        if (std::exchange(state_, State::Answering) == State::Receiving && !exchange_->hasEnded()) {
            dispatch(site_, *exchange_);
        }
        co_await answer();
    }
    state_ = State::Finishing;
    if (!broken_) {
        co_await wire_.closeGently();
    }
}

Task<bool> Connection::awaitRequest() {
    state_ = State::Idle;
    exchange_.reset();
    if (!input_.empty()) {
        // A client that sends requests without waiting must let the other connections have their turn.
        co_await asio::post(wakeUp_.get_executor());
        co_return true;
    }
    co_return co_await wire_.read(input_, Clock::now() + site_.options.idleTime) == Wire::Read::Bytes;
}

/// Leaves the exchange ready for its handler or ended with an error, unless its route takes a file.
Task<> Connection::receive() {
    const Request& request = exchange_->request;
    RequestParser parser(exchange_->request);
    if (!co_await receiveUntil(parser, &RequestParser::hasHead)) {
        co_return;
    }
    exchange_->address = clientAddress(peer_, request, site_.options.trustedProxies);
    while (!admit(site_, *exchange_)) {
        if (!co_await pauseAdmission()) {
            break;
        }
    }
    const bool takesFile = exchange_->route != nullptr && exchange_->route->takesFile;
    if (auto refusal = limitBodyFor(exchange_->route, site_.options, parser)) {
        exchange_->respond(*std::move(refusal));
    }
    if (exchange_->hasEnded()) {
        // No memory or time is spent on a stranger's body. If it is not all here, the connection ends.
        if (!parser.isWhole()) {
            parser.consume(input_);
        }
    } else if (takesFile) {
        co_await passFileOn(parser);
    } else {
        if (!parser.isWhole()) {
            co_await inviteBody();
        }
        co_await receiveUntil(parser, &RequestParser::isWhole);
    }
    keepAlive_ = parser.isWhole() && parser.wantsKeepAlive();
}

/// False, with the exchange ended, if the request can wait no longer for its token's issuer or the catalog.
Task<bool> Connection::pauseAdmission() {
    if (drainDeadline_ || Clock::now() - started_ >= site_.options.requestTime || wire_.clientLeft()) {
        exchange_->respond(errorResponse(
            {Fault::Unavailable, "who is asking could not be found out in time: try again shortly"}));
        co_return false;
    }
    Timer pause(wakeUp_.get_executor(), std::chrono::milliseconds(20));
    co_await pause.async_wait();
    co_return true;
}

Task<> Connection::inviteBody() {
    const Request& request = exchange_->request;
    if (request.isHttp11 && equalIgnoringAsciiCase(request.header("expect"), "100-continue")) {
        co_await wire_.write({"HTTP/1.1 100 Continue\r\n\r\n"});
    }
}

std::optional<Response> Connection::refusalAfter(Wire::Read read) const {
    if (read == Wire::Read::TimedOut) {
        return errorResponse({Fault::TimedOut, "the request did not arrive whole within {}",
                              secondsText(site_.options.clientTime)},
                             408);
    }
    return read == Wire::Read::Closed ? std::optional(errorResponse(clientGone())) : std::nullopt;
}

Task<bool> Connection::receiveUntil(RequestParser& parser, bool (RequestParser::*reached)() const) {
    while (!(parser.*reached)()) {
        std::optional<Response> refusal = parser.consume(input_);
        if (!refusal && !(parser.*reached)()) {
            refusal = refusalAfter(co_await wire_.read(input_, started_ + site_.options.clientTime));
        }
        if (refusal) {
            exchange_->respond(*std::move(refusal));
            co_return false;
        }
    }
    co_return true;
}

/// Starts the handler, and reads the body no faster than that takes it.
Task<> Connection::passFileOn(RequestParser& parser) {
    state_ = State::Answering;
    dispatch(site_, *exchange_);
    for (bool isInvited = parser.isWhole(); !interruption_ && !exchange_->hasEnded();) {
        if (!exchange_->awaitsPiece()) {
            co_await awaitProgress();
        } else if (!std::exchange(isInvited, true)) {
            co_await inviteBody();
        } else {
            co_await passPieceOn(parser);
        }
    }
}

Task<> Connection::passPieceOn(RequestParser& parser) {
    constexpr size_t pieceBytes = 512 << 10;
    std::string& piece = exchange_->request.body;
    while (!parser.isWhole() && piece.size() < pieceBytes && !interruption_) {
        std::optional<Response> refusal = parser.consume(input_);
        if (!refusal && !parser.isWhole()) {
            refusal = refusalAfter(co_await wire_.read(input_, Clock::now() + site_.options.clientTime));
        }
        if (refusal) {
            interruption_ = std::move(refusal->error);
            exchange_->stop();
        }
    }
    if (!interruption_) {
        exchange_->give(std::exchange(piece, {}));
    }
}

Task<> Connection::answer() {
    Exchange::Progress progress = co_await nextProgress();
    Response outcome;
    if (progress.streamHead && !(progress.end && progress.end->error)) {
        outcome = co_await sendStream(std::move(progress));
    } else {
        outcome = *std::move(progress.end);
        co_await sendWhole(outcome);
    }
    keepAlive_ = keepAlive_ && !broken_ && !interruption_;
    finish(std::move(outcome));
}

void Connection::finish(Response outcome) {
    constexpr size_t mostUnlogged = 16;
    const Clock::duration elapsed = Clock::now() - started_;
    site_.metrics.record(routePathOf(*exchange_), outcome, std::chrono::duration<double>(elapsed).count());
    std::string().swap(outcome.body);
    unlogged_.emplace_back(exchange_, std::move(outcome), elapsed);
    if (unlogged_.size() == mostUnlogged) {
        logFinished();
    }
}

void Connection::logFinished() {
    for (const Finished& finished : unlogged_) {
        logExchange(*finished.exchange, finished.outcome, finished.elapsed);
    }
    unlogged_.clear();
}

/// Something to send. An interruption ends the answer at once, however long the handler takes to stop.
Task<Exchange::Progress> Connection::nextProgress() {
    while (!interruption_) {
        Exchange::Progress progress = exchange_->take();
        if (progress.end || progress.streamHead || !progress.streamBytes.empty()) {
            co_return progress;
        }
        co_await awaitProgress();
    }
    co_return Exchange::Progress{.end = errorResponse(*interruption_)};
}

Task<> Connection::awaitProgress() {
    const bool mustWait = exchange_->wakeOnProgress([self = shared_from_this()]() mutable {
        const Executor executor = self->wakeUp_.get_executor();
        asio::post(executor, [connection = std::move(self)] { connection->wakeUp_.cancel(); });
    });
    if (mustWait) {
        co_await wakeUp_.async_wait(asio::as_tuple);
    }
}

Task<> Connection::sendWhole(Response& response) {
    state_ = State::Finishing;
    const Request& request = exchange_->request;
    if (response.body.size() >= leastCompressedBytes && request.acceptsGzip()) {
        co_await compress(response);
    }
    startHead(response);
    prefix_ += "Content-Length: ";
    appendDecimal(prefix_, response.body.size(), 0);
    prefix_ += "\r\n\r\n";
    const std::string_view body = request.method == "HEAD" ? std::string_view() : response.body;
    Wire::Pieces pieces = {prefix_, body};
    if (!wire_.writeAtOnce(pieces)) {
        broken_ = !co_await wire_.write(pieces);
    }
}

/// Returns how the stream ended. One that fails gets no last chunk and a reset, so that even a client of
/// HTTP/1.0, which has no chunks, cannot take it for complete.
Task<Response> Connection::sendStream(Exchange::Progress progress) {
    const bool chunked = exchange_->request.isHttp11;
    keepAlive_ = keepAlive_ && chunked;
    startHead(*progress.streamHead);
    prefix_ += chunked ? "Transfer-Encoding: chunked\r\n\r\n" : "\r\n";
    wire_.resetOnClose(true);
    broken_ = true;
    while (!progress.end || !progress.end->error) {
        const bool last = progress.end.has_value();
        if (last) {
            progress.streamBytes += progress.end->body;
        }
        if (!co_await sendPiece(progress.streamBytes, last)) {
            co_return errorResponse(interruption_.value_or(clientGone()));
        }
        if (last) {
            wire_.resetOnClose(false);
            broken_ = false;
            break;
        }
        progress = co_await nextProgress();
    }
    co_return *std::move(progress.end);
}

Task<bool> Connection::sendPiece(std::string_view bytes, bool last) {
    std::string suffix;
    if (exchange_->request.isHttp11) {
        // An empty chunk would end the body.
        if (!bytes.empty()) {
            prefix_ += std::format("{:x}\r\n", bytes.size());
            suffix = "\r\n";
        }
        suffix += last ? "0\r\n\r\n" : "";
    }
    const bool sent = co_await wire_.write({prefix_, bytes, suffix});
    prefix_.clear();
    co_return sent;
}

Task<> Connection::compress(Response& response) {
    if (response.body.size() <= mostBytesCompressedInPlace) {
        gzipBody(response);
    } else {
        co_await asio::co_spawn(compressors_, gzipBodyAsync(response));
    }
}

void Connection::startHead(const Response& response) {
    keepAlive_ = keepAlive_ && !drainDeadline_ && !interruption_;
    prefix_.clear();
    appendHead(prefix_, exchange_->request, response);
    if (wire_.hasTls()) {
        prefix_ += "Strict-Transport-Security: max-age=31536000\r\n";
    }
    if (!site_.options.corsOrigins.empty()) {
        appendCorsHeaders(prefix_, site_.options.corsOrigins, exchange_->request, response.status);
    }
    if (!keepAlive_) {
        prefix_ += "Connection: close\r\n";
    } else if (!exchange_->request.isHttp11) {
        prefix_ += "Connection: keep-alive\r\n";
    }
}

}  // namespace reckoner::server
