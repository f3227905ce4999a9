#include "source/hdfs/name_nodes.h"

#include "base/json.h"
#include "base/text.h"
#include "source/remote/retry.h"

namespace reckoner::source {
namespace {

HdfsReply interpreted(HttpReply http, const Url& server) {
    HdfsReply reply{std::move(http)};
    if (reply.status == 200) {
        return reply;
    }
    reply.problem = std::format("{} answered with status {}", server.origin(), reply.status);
    const Json body = Json::parse(reply.body, nullptr, false);
    const auto field = [&](const char* name) {
        const auto pointer = Json::json_pointer("/RemoteException") / name;
        return body.contains(pointer) && body[pointer].is_string() ? body[pointer].get<std::string>() : "";
    };
    reply.exception = field("exception");
    if (!reply.exception.empty()) {
        // A stack trace may follow the first line.
        const std::string message = field("message");
        reply.problem = std::format("{} answered {}: {}", server.origin(), reply.exception,
                                    message.substr(0, message.find('\n')));
    }
    return reply;
}

/// Hadoop gives these status 403, and when secured may wrap them in a SecurityException.
bool asksForAnotherTry(const HdfsReply& reply) {
    constexpr std::array exceptions{"StandbyException", "RetriableException", "SafeModeException",
                                    "ObserverRetryOnActiveException"};
    return reply.isPassingFailure() ||
           std::ranges::any_of(exceptions, [&](const char* name) { return reply.problem.contains(name); });
}

}  // namespace

NameNodes::NameNodes(HdfsSettings settings) : settings_(std::move(settings)), http_(settings_.caFile) {
    if (!settings_.principal.empty()) {
        kerberos_.emplace(settings_.principal, settings_.keytab);
    }
}

HdfsReply NameNodes::ask(const HdfsCall& call, const std::stop_token& stop) {
    const std::string target =
        std::format("/webhdfs/v1{}?{}{}{}", percentEncoded(call.path, "/="), call.query,
                    settings_.user.empty() ? "" : "&user.name=", percentEncoded(settings_.user));
    bool received = false;
    HdfsCall watched = call;
    if (call.sink) {
        watched.sink = [&](std::string_view bytes) {
            received = true;
            call.sink(bytes);
        };
    }
    std::vector<std::string> problems;
    bool mayPass = false;
    for (size_t first = active_, i = 0; i < settings_.urls.size(); ++i) {
        const size_t index = (first + i) % settings_.urls.size();
        const Url& server = settings_.urls[index];
        try {
            HdfsReply reply = send(server, server.text() + target, watched, stop);
            active_ = index;
            return reply;
        } catch (const Error& error) {
            // Once bytes have arrived, the same call would deliver them twice.
            if (error.fault() != Fault::Unavailable || received) {
                throw;
            }
            mayPass |= dynamic_cast<const Setback*>(&error) != nullptr;
            if (!std::ranges::contains(problems, error.what())) {
                problems.emplace_back(error.what());
            }
        }
    }
    std::ranges::sort(problems);
    if (mayPass) {
        throw Setback(join(problems, "; "));
    }
    throw Error(Fault::Unavailable, "{}", join(problems, "; "));
}

HdfsReply NameNodes::follow(const std::string& location, const HdfsCall& call, const std::stop_token& stop) {
    const auto server = Url::parse(location);
    if (!server) {
        throw Error(Fault::Unavailable, "{} redirected to an address that is not HTTP", active().origin());
    }
    if (server->scheme != "https" && active().scheme == "https") {
        throw Error(Fault::Unavailable,
                    "{} redirected to {}, which would send the data unencrypted; set the cluster's "
                    "dfs.http.policy to HTTPS_ONLY",
                    active().origin(), server->origin());
    }
    return send(*server, location, call, stop);
}

HdfsReply NameNodes::send(const Url& server, std::string url, const HdfsCall& call,
                          const std::stop_token& stop) {
    HttpGet request{.url = std::move(url), .sinkFor = [&](const HttpReply& head) {
                        return head.status == 200 ? call.sink : nullptr;
                    }};
    // A data node needs no credentials: the redirect carries a token for it.
    const bool signsIn = kerberos_ && std::ranges::contains(settings_.urls, server.origin(), &Url::origin);
    if (signsIn) {
        request.headers.push_back(kerberos_->authorization(server.host));
    }
    HdfsReply reply = interpreted(http_.get(request, stop), server);
    if (signsIn && (reply.status == 401 || reply.status == 403) && reply.exception.empty()) {
        kerberos_->forgetTickets();
        throw Setback(
            std::format("{}: it refused the Kerberos ticket of {}", reply.problem, settings_.principal));
    }
    if (asksForAnotherTry(reply)) {
        throw Setback(reply.problem);
    }
    if (reply.status == 401 && !kerberos_) {
        reply.problem += settings_.user.empty() ? "; set `user`, or for Kerberos `principal` and `keytab`"
                                                : "; if it uses Kerberos, set `principal` and `keytab`";
    }
    return reply;
}

}  // namespace reckoner::source
