#include "source/text/decoder.h"

#include <iconv.h>

#include "base/error.h"
#include "base/text.h"

namespace reckoner::source {

Decoder::Decoder(const std::string& encoding) {
    // Files said to be GBK often hold characters that only its superset has.
    const std::string lower = asciiLower(encoding);
    const std::string name = lower == "gbk" || lower == "gb2312" ? "GB18030"
                             : lower == "utf8"                   ? "UTF-8"
                                                                 : encoding;
    // After a slash, iconv takes options that drop or replace characters.
    iconv_t converter = name.empty() || name.contains('/') ? nullptr : iconv_open("UTF-8", name.c_str());
    if (converter == nullptr || reinterpret_cast<intptr_t>(converter) == -1) {
        throw Error(Fault::InvalidData,
                    "the `encoding` {} is unknown; examples are gbk, utf-16 and windows-1252",
                    quote(encoding));
    }
    converter_.reset(converter, iconv_close);
}

bool Decoder::decode(std::string_view& bytes, std::string& text) {
    constexpr size_t mostGrowth = 4;
    char* in = const_cast<char*>(bytes.data());
    size_t inLeft = bytes.size();
    bool valid = true;
    const size_t start = text.size();
    text.resize_and_overwrite(start + (inLeft * mostGrowth), [&](char* data, size_t size) {
        char* out = data + start;
        size_t outLeft = size - start;
        valid = iconv(converter_.get(), &in, &inLeft, &out, &outLeft) != static_cast<size_t>(-1) ||
                errno == EINVAL;
        return size - outLeft;
    });
    bytes.remove_prefix(bytes.size() - inLeft);
    return valid;
}

std::string badEncoding(const FileSpec& spec) {
    return spec.encoding
               ? std::format("the text is not valid in the declared `encoding`, {}", *spec.encoding)
               : "the text is not UTF-8; set `encoding`, for example to gbk, utf-16 or windows-1252";
}

}  // namespace reckoner::source
