#include "source/s3/replies.h"

#include <expat.h>

#include <charconv>

#include "base/text.h"
#include "base/time.h"
#include "source/remote/remote_files.h"

namespace reckoner::source {
namespace {

/// An element, by its path from the root such as `/Error/Code`, and the text since the tag before its end.
using XmlLeaf = std::pair<std::string, std::string>;

/// In the order of their ends. Empty unless the whole document is well formed.
std::vector<XmlLeaf> elementsOf(std::string_view xml) {
    struct Reading {
        XmlLeaf open;
        std::vector<XmlLeaf> closed;
    } reading;
    const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                         XML_ParserFree);
    XML_SetUserData(parser.get(), &reading);
    XML_SetElementHandler(
        parser.get(),
        [](void* data, const char* name, const char** /*attributes*/) {
            auto& [path, text] = static_cast<Reading*>(data)->open;
            (path += '/') += name;
            text.clear();
        },
        [](void* data, const char* /*name*/) {
            auto& [open, closed] = *static_cast<Reading*>(data);
            closed.emplace_back(open.first, std::exchange(open.second, ""));
            open.first.erase(open.first.rfind('/'));
        });
    XML_SetCharacterDataHandler(parser.get(), [](void* data, const char* text, int size) {
        static_cast<Reading*>(data)->open.second.append(text, static_cast<size_t>(size));
    });
    const bool whole = XML_Parse(parser.get(), xml.data(), static_cast<int>(xml.size()), 1) == XML_STATUS_OK;
    return whole ? std::move(reading.closed) : std::vector<XmlLeaf>();
}

/// The `url` encoding of S3 is a form's: a space is `+`.
void decodeKey(std::string& key) {
    std::ranges::replace(key, '+', ' ');
    key = percentDecoded(key);
}

std::optional<Stamp> stampOfObject(std::map<std::string, std::string>& fields) {
    const auto modified = parseMoment(fields["LastModified"]);
    const std::string& size = fields["Size"];
    uint64_t bytes = 0;
    if (!modified || std::from_chars(size.data(), size.data() + size.size(), bytes).ec != std::errc()) {
        return std::nullopt;
    }
    // Whole seconds: some stores give the fraction in one listing and not in the next.
    const int64_t seconds = modified->seconds - modified->offsetSeconds.value_or(0);
    return remoteStamp(bytes, seconds * 1000, bareTag(fields["ETag"]));
}

}  // namespace

std::optional<ObjectPage> parseObjectPage(std::string_view xml) {
    constexpr std::string_view root = "/ListBucketResult";
    const std::vector<XmlLeaf> elements = elementsOf(xml);
    if (elements.empty() || elements.back().first != root) {
        return std::nullopt;
    }
    ObjectPage page;
    std::map<std::string, std::string> top;
    std::map<std::string, std::string> object;
    for (const auto& [fullPath, text] : elements) {
        const std::string path = fullPath.substr(root.size());
        if (path == "/Contents") {
            const auto stamp = stampOfObject(object);
            if (!stamp) {
                return std::nullopt;
            }
            page.objects.push_back({.name = object["Key"], .stamp = *stamp});
            object.clear();
        } else if (constexpr std::string_view contents = "/Contents/"; path.starts_with(contents)) {
            object[path.substr(contents.size())] = text;
        } else if (path == "/CommonPrefixes/Prefix") {
            page.commonPrefixes.push_back(text);
        } else {
            top[path] = text;
        }
    }
    if (top["/EncodingType"] == "url") {
        std::ranges::for_each(page.objects, decodeKey, &ListedFile::name);
        std::ranges::for_each(page.commonPrefixes, decodeKey);
    }
    if (top["/IsTruncated"] == "true") {
        page.nextToken = top["/NextContinuationToken"];
        if (page.nextToken.empty()) {
            return std::nullopt;  // only the first version of the call, which would list a part of the files
        }
    }
    return page;
}

S3Refusal parseRefusal(std::string_view xml) {
    const std::vector<XmlLeaf> elements = elementsOf(xml);
    std::map<std::string, std::string> fields(elements.begin(), elements.end());
    return {.code = fields["/Error/Code"], .message = fields["/Error/Message"]};
}

std::string bareTag(std::string_view etag) {
    std::string bare(etag.substr(etag.starts_with("W/") ? 2 : 0));
    std::erase_if(bare, [](unsigned char c) { return c == '"' || c < ' '; });
    return bare;
}

}  // namespace reckoner::source
