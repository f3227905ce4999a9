#pragma once

#include "remote_fixture.h"
#include "source/remote/url.h"

namespace reckoner::source {

/// A source on the bucket `bank`, which lists two keys to a page.
class MockS3 : public RemoteTest {
protected:
    MockS3() { connect("s3", settings); }

    static MockReply refusal(int status, std::string_view code) {
        return {status, std::format("<Error><Code>{}</Code><Message>Because.</Message></Error>", code)};
    }

    static bool isListing(const MockRequest& request) { return request.query.contains("list-type"); }

    MockServer server{handledBy(
        [this](MockRequest& request) { return isListing(request) ? list(request) : get(request); })};
    Settings settings{
        {"endpoint", {server.url()}}, {"bucket", {"bank"}}, {"accessKey", {"me"}}, {"secretKey", {"secret"}}};
    /// The keys of whole downloads.
    std::multiset<std::string> downloads;

private:
    static std::string encoded(const std::string& key) {
        std::string text = percentEncoded(key, "/ ");
        std::ranges::replace(text, ' ', '+');
        return text;
    }

    MockReply list(MockRequest& request) {
        const std::string& prefix = request.query["prefix"];
        std::map<std::string, std::string> entries;
        for (const auto& [key, object] : objects) {
            const size_t slash =
                request.query.contains("delimiter") ? key.find('/', prefix.size()) : std::string::npos;
            if (!key.starts_with(prefix)) {
                continue;
            }
            if (const std::string common = key.substr(0, slash + 1); !common.empty()) {
                entries[common] =
                    std::format("<CommonPrefixes><Prefix>{}</Prefix></CommonPrefixes>", encoded(common));
            } else {
                entries[key] = std::format(
                    "<Contents><Key>{}</Key><LastModified>2024-01-01T00:00:00.000Z</LastModified>"
                    "<ETag>&quot;{}&quot;</ETag><Size>{}</Size></Contents>",
                    encoded(key), object.version, object.content.size());
            }
        }
        std::string body;
        auto entry = entries.lower_bound(request.query["continuation-token"]);
        for (int count = 0; count < 2 && entry != entries.end(); ++count) {
            body += entry++->second;
        }
        if (entry != entries.end()) {
            body += std::format(
                "<IsTruncated>true</IsTruncated><NextContinuationToken><![CDATA[{}]]></"
                "NextContinuationToken>",
                entry->first);
        }
        return {.body = std::format("<ListBucketResult>{}<EncodingType>url</EncodingType></ListBucketResult>",
                                    body)};
    }

    /// Ignores If-Match, as some stores do.
    MockReply get(MockRequest& request) {
        const auto found = objects.find(request.path.substr(std::string_view("/bank/").size()));
        if (found == objects.end()) {
            return refusal(404, "NoSuchKey");
        }
        const std::string range = request.headers["range"];
        if (range.empty()) {
            downloads.insert(found->first);
        }
        return {.status = range.empty() ? 200 : 206,
                .body = found->second.content.substr(
                    range.empty() ? 0 : std::stoul(range.substr(range.find('=') + 1))),
                .headers = std::format("ETag: \"{}\"\r\n", found->second.version)};
    }
};

}  // namespace reckoner::source
