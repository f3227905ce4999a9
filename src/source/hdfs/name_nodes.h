#pragma once

#include "source/hdfs/kerberos.h"
#include "source/remote/http_client.h"
#include "source/remote/url.h"

namespace reckoner::source {

struct HdfsSettings {
    /// Each up to where `/webhdfs/v1` follows.
    std::vector<Url> urls;
    /// What URIs call this cluster. Empty if any name will do.
    std::string nameservice;
    std::string user;
    std::string principal;
    fs::path keytab;
    fs::path caFile;
};

/// One WebHDFS operation that only reads.
struct HdfsCall {
    std::string path;
    /// Such as `op=OPEN&offset=4`.
    std::string query;
    /// If set, takes the body of a success.
    ByteSink sink;
};

/// A success, or the exception that Hadoop gave for a call.
struct HdfsReply : HttpReply {
    /// Such as `FileNotFoundException`.
    std::string exception;
    /// In a few words, what went wrong.
    std::string problem;
};

/// The HTTP side of one cluster: sign-in, standby name nodes, and redirects to data nodes. Thread-safe.
class NameNodes {
public:
    explicit NameNodes(HdfsSettings settings);

    /// Asks each name node in turn, the last that answered first. Throws a Setback if none can answer now.
    HdfsReply ask(const HdfsCall& call, const std::stop_token& stop);
    /// Follows a redirect that `ask` gave.
    HdfsReply follow(const std::string& location, const HdfsCall& call, const std::stop_token& stop);

    [[nodiscard]] const HdfsSettings& settings() const { return settings_; }
    [[nodiscard]] const Url& active() const { return settings_.urls[active_]; }
    [[nodiscard]] std::chrono::milliseconds clockAhead() const { return http_.clockAhead(); }

private:
    HdfsReply send(const Url& server, std::string url, const HdfsCall& call, const std::stop_token& stop);

    HdfsSettings settings_;
    HttpClient http_;
    std::optional<Kerberos> kerberos_;
    std::atomic<size_t> active_ = 0;
};

}  // namespace reckoner::source
