#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "source/file_spec.h"

namespace reckoner::source {

/// Turns bytes in a named encoding into UTF-8.
class Decoder {
public:
    /// Throws if there is no such encoding.
    explicit Decoder(const std::string& encoding);

    /// Appends the text, and leaves in `bytes` a last character that is incomplete. Returns false on
    /// reaching bytes that are not valid.
    bool decode(std::string_view& bytes, std::string& text);

private:
    std::shared_ptr<void> converter_;
};

/// What to say of bytes that are not in the spec's encoding.
std::string badEncoding(const FileSpec& spec);

}  // namespace reckoner::source
