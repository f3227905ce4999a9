#include "source/s3/s3.h"

#include "base/text.h"
#include "source/remote/remote_files.h"
#include "source/remote/retry.h"
#include "source/remote/storage_settings.h"
#include "source/s3/replies.h"

namespace reckoner::source {
namespace {

struct S3Settings {
    Url endpoint;
    std::string bucket;
    S3Signer signer;
    std::string sessionToken;
    bool pathStyle = true;
    fs::path caFile;
};

/// This source's paths are `/bucket/key`.
struct ObjectName {
    explicit ObjectName(std::string_view path) : bucket(path.substr(1, path.find('/', 1) - 1)) {
        key = path.substr(std::min(path.size(), bucket.size() + 2));
    }

    std::string bucket;
    std::string key;
};

/// Such a name is safe in a host name and in a path.
void requirePlainName(std::string_view what, std::string_view name) {
    if (name.empty() || name.starts_with('.') || percentEncoded(name) != name) {
        throw Error(Fault::InvalidProject, "{} is not the name of a {}", quote(name), what);
    }
}

class S3Files final : public RemoteFiles {
public:
    explicit S3Files(S3Settings settings) : settings_(std::move(settings)), http_(settings_.caFile) {}

    [[nodiscard]] std::string address() const override { return "s3 " + settings_.endpoint.text(); }

    [[nodiscard]] StorageHabits habits() const override { return {.hasEmptyFolders = false}; }

    [[nodiscard]] std::string resolve(std::string_view path) const override {
        const StoragePath parsed = StoragePath::parse(path);
        if (!std::ranges::contains(std::array{"", "s3", "s3a", "s3n"}, parsed.scheme)) {
            throw Error(Fault::InvalidProject, "{} is not an S3 path, such as data or s3://bucket/data",
                        quote(path));
        }
        const std::string& bucket = parsed.authority.empty() ? settings_.bucket : parsed.authority;
        if (bucket.empty()) {
            throw Error(Fault::InvalidProject,
                        "{} names no bucket: write s3://bucket/..., or set the source's `bucket`",
                        quote(path));
        }
        requirePlainName("bucket", bucket);
        if (!settings_.bucket.empty() && bucket != settings_.bucket) {
            throw Error(Fault::InvalidProject,
                        "{} is outside the source's `bucket`, {}; leave that setting out to read any bucket",
                        quote(path), settings_.bucket);
        }
        return '/' + bucket + parsed.path;
    }

    [[nodiscard]] std::chrono::milliseconds clockAhead() const override { return http_.clockAhead(); }

    std::string check(const std::stop_token& stop) override {
        const std::string& bucket = settings_.bucket;
        HttpReply reply;
        withRetries(stop, [&] {
            reply = send({.url = bucket.empty() ? settings_.endpoint.text() + '/'
                                                : bucketUrl(bucket) + "/?list-type=2&max-keys=1"},
                         stop);
        });
        // A key that may read only some folders is refused this call, but only once its signature is good.
        const bool denied = parseRefusal(reply.body).code == "AccessDenied" && isSigned();
        if (reply.status != 200 && !denied) {
            throw Error(Fault::Unavailable, "{}", problemIn(reply));
        }
        return std::format("S3 at {}{}{}{}", settings_.endpoint.text(), bucket.empty() ? "" : ", bucket ",
                           bucket, denied ? " (the key may not list its top level)" : "");
    }

    std::optional<TreeNode> status(const std::string& path, const std::stop_token& stop) override {
        const ObjectName name(path);
        if (name.key.empty() || !listPage(ObjectName(path + '/'), "&max-keys=1", stop).objects.empty()) {
            return TreeNode{.isFolder = true};
        }
        // Of the keys with a prefix, the prefix itself comes first.
        const ObjectPage page = listPage(name, "&max-keys=1", stop);
        if (page.objects.empty() || page.objects.front().name != name.key) {
            return std::nullopt;
        }
        return TreeNode{.stamp = page.objects.front().stamp};
    }

    std::vector<RemoteEntry> list(const std::string& folder, bool deep,
                                  const std::stop_token& stop) override {
        const ObjectName prefix(folder);
        std::vector<RemoteEntry> entries;
        const auto add = [&](const std::string& key, const Stamp& stamp) {
            // Consoles and Hadoop mark folders with empty objects.
            const bool isFolder = key.ends_with('/');
            if (key.size() > prefix.key.size() && !key.ends_with("_$folder$")) {
                entries.push_back(
                    {.path = folder + key.substr(prefix.key.size(),
                                                 key.size() - prefix.key.size() - (isFolder ? 1 : 0)),
                     .node = {.isFolder = isFolder, .stamp = isFolder ? Stamp() : stamp}});
            }
        };
        const std::string options = deep ? "" : "&delimiter=%2F";
        for (ObjectPage page = listPage(prefix, options, stop);;
             page = listPage(prefix, options, stop, page.nextToken)) {
            for (const ListedFile& object : page.objects) {
                add(object.name, object.stamp);
            }
            for (const std::string& common : page.commonPrefixes) {
                add(common, {});
            }
            if (page.nextToken.empty()) {
                return entries;
            }
        }
    }

    void read(Download& download, const std::stop_token& stop) override {
        withRetries(stop, [&] { readRest(download, stop); }, &download.offset);
    }

private:
    [[nodiscard]] bool isSigned() const { return !settings_.signer.accessKey.empty(); }

    [[nodiscard]] std::string bucketUrl(const std::string& bucket) const {
        Url url = settings_.endpoint;
        if (settings_.pathStyle) {
            url.path += '/' + bucket;
        } else {
            url.host.insert(0, bucket + '.');
        }
        return url.text();
    }

    [[nodiscard]] std::string problemIn(const HttpReply& reply) const {
        const S3Refusal refusal = parseRefusal(reply.body);
        return std::format("{} answered {}{}", settings_.endpoint.origin(),
                           refusal.code.empty() ? std::format("with status {}", reply.status)
                                                : std::format("{}: {}", refusal.code, refusal.message),
                           reply.status / 100 == 3 ? "; check `endpoint` and `region`" : "");
    }

    /// One attempt.
    HttpReply send(HttpGet request, const std::stop_token& stop) {
        if (isSigned()) {
            // By the server's clock, which refuses a signature from a quarter of an hour away.
            const auto now =
                std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now() + clockAhead());
            request.headers.push_back(std::format("X-Amz-Date: {:%Y%m%dT%H%M%SZ}", now));
            request.signer = &settings_.signer;
        }
        if (!settings_.sessionToken.empty()) {
            request.headers.push_back("X-Amz-Security-Token: " + settings_.sessionToken);
        }
        HttpReply reply = http_.get(request, stop);
        const std::string code = reply.status >= 400 ? parseRefusal(reply.body).code : "";
        if (reply.isPassingFailure() || code == "RequestTimeTooSkewed" || code == "RequestTimeout") {
            throw Setback(problemIn(reply));
        }
        return reply;
    }

    /// The first page after `token` that has anything in it, or else the last.
    ObjectPage listPage(const ObjectName& prefix, std::string_view options, const std::stop_token& stop,
                        std::string token = "") {
        while (true) {
            const std::string url =
                std::format("{}/?list-type=2&encoding-type=url&prefix={}{}{}{}", bucketUrl(prefix.bucket),
                            percentEncoded(prefix.key), options,
                            token.empty() ? "" : "&continuation-token=", percentEncoded(token));
            HttpReply reply;
            withRetries(stop, [&] { reply = send({.url = url}, stop); });
            auto page = parseObjectPage(reply.body);
            if (reply.status != 200 || !page || (!token.empty() && page->nextToken == token)) {
                throw Error(Fault::Unavailable, "cannot list s3://{}/{}: {}", prefix.bucket, prefix.key,
                            reply.status != 200
                                ? problemIn(reply)
                                : "the reply is not that of ListObjectsV2; check `endpoint` and `pathStyle`");
            }
            if (page->nextToken.empty() || !page->objects.empty() || !page->commonPrefixes.empty()) {
                return std::move(*page);
            }
            token = page->nextToken;
        }
    }

    void readRest(Download& download, const std::stop_token& stop) {
        if (download.offset == download.end) {
            return;
        }
        const ObjectName name(download.file.name);
        const std::string& tag = download.file.stamp.tag;
        const bool isWhole = download.end - download.offset == download.file.stamp.bytes;
        const long success = isWhole ? 200 : 206;
        HttpGet request{.url = bucketUrl(name.bucket) + '/' + percentEncoded(name.key, "/"),
                        .headers = {std::format("If-Match: \"{}\"", tag)}};
        if (!isWhole) {
            request.headers.push_back(std::format("Range: bytes={}-{}", download.offset, download.end - 1));
        }
        request.sinkFor = [&](const HttpReply& head) {
            // Not every store honours If-Match.
            if (head.status == 412 || head.status == 404 || head.status == 416 ||
                (head.status == success && bareTag(head.etag) != tag)) {
                download.failAsChanged();
            }
            if (head.status == 200 && !isWhole) {
                throw Error(Fault::Unavailable, "{} does not serve ranges of a file",
                            settings_.endpoint.origin());
            }
            return head.status == success ? download.receiver() : nullptr;
        };
        if (const HttpReply reply = send(std::move(request), stop); reply.status != success) {
            throw Error(Fault::Unavailable, "cannot read {}: {}", download.file.name, problemIn(reply));
        }
    }

    S3Settings settings_;
    HttpClient http_;
};

std::unique_ptr<Source> openS3(const Settings& settings, const SourceContext& context) {
    const StorageSettings given(settings, context);
    S3Settings s3{.endpoint = given.urls("endpoint", "https://s3.eu-west-1.amazonaws.com").front(),
                  .bucket = given.text("bucket"),
                  .signer = {.region = given.text("region").empty() ? "us-east-1" : given.text("region"),
                             .accessKey = given.text("accessKey"),
                             .secretKey = given.text("secretKey")},
                  .sessionToken = given.text("sessionToken"),
                  .pathStyle = given.flag("pathStyle").value_or(true),
                  .caFile = given.file("caFile")};
    given.requireBothOrNeither("accessKey", "secretKey");
    if (!s3.sessionToken.empty() && s3.signer.accessKey.empty()) {
        throw Error(Fault::InvalidProject, "`sessionToken` needs its `accessKey` and `secretKey`");
    }
    requirePlainName("region", s3.signer.region);
    if (!s3.bucket.empty()) {
        requirePlainName("bucket", s3.bucket);
    }
    return storageSource(std::make_unique<S3Files>(std::move(s3)), context);
}

}  // namespace

Connector s3Connector() {
    static constexpr auto settings = std::to_array<Setting>({{.key = "endpoint", .required = true},
                                                             {"region"},
                                                             {"bucket"},
                                                             {"accessKey"},
                                                             {"secretKey"},
                                                             {"sessionToken"},
                                                             {"pathStyle"},
                                                             {"caFile"}});
    return {.type = "s3", .settings = settings, .open = openS3};
}

}  // namespace reckoner::source
