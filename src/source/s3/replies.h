#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/files/storage.h"

namespace reckoner::source {

/// One page of ListObjectsV2, decoded.
struct ObjectPage {
    /// Named by their keys.
    std::vector<ListedFile> objects;
    std::vector<std::string> commonPrefixes;
    /// Empty on the last page.
    std::string nextToken;
};

/// Nothing if the text is not such a page.
std::optional<ObjectPage> parseObjectPage(std::string_view xml);

struct S3Refusal {
    /// Such as `NoSuchBucket`. Empty if the text is not an S3 error.
    std::string code;
    std::string message;
};

S3Refusal parseRefusal(std::string_view xml);

/// An ETag without its quotes.
std::string bareTag(std::string_view etag);

}  // namespace reckoner::source
