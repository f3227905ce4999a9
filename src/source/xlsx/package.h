#pragma once

#include <functional>

#include "source/text/input.h"

struct zip;

namespace reckoner::source {

/// An XML start tag. Names have no namespace prefix.
struct XmlElement {
    std::string_view name;
    /// Names and values in turn, ending with null.
    const char** attributes = nullptr;

    /// Empty if the attribute is absent.
    [[nodiscard]] std::string_view operator[](std::string_view attribute) const;
    [[nodiscard]] std::optional<size_t> number(std::string_view attribute) const;
};

struct XmlEvents {
    std::function<void(const XmlElement&)> start;
    /// Gets the text since the last tag, and returns whether to go on.
    std::function<bool(std::string_view name, std::string_view text)> end;
};

/// The zip archive of an xlsx file, whose parts are streamed as XML.
class Package {
public:
    explicit Package(const ReadJob& job);

    void parse(const std::string& part, const XmlEvents& events) const;
    /// Throws Fault::InvalidData, naming the file.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    const ReadJob& job_;
    PlainFile file_;
    std::unique_ptr<zip, void (*)(zip*)> archive_;
};

/// The whole text as an index.
std::optional<size_t> parseIndex(std::string_view text);

}  // namespace reckoner::source
