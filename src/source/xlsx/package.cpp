#include "source/xlsx/package.h"

#include <expat.h>
#include <zip.h>

#include "base/cancellation.h"

namespace reckoner::source {
namespace {

std::string_view localName(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

/// Feeds one part to Expat. Exceptions are carried around it, since they cannot pass through C.
class XmlStream {
public:
    XmlStream(const Package& package, const std::string& part, const XmlEvents& events)
        : package_(package),
          part_(part),
          events_(events),
          parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
        if (!parser_) {
            throw std::bad_alloc();
        }
        XML_SetUserData(parser_.get(), this);
        XML_SetElementHandler(parser_.get(), guarded<&XmlStream::onStart>, guarded<&XmlStream::onEnd>);
        XML_SetCharacterDataHandler(parser_.get(), guarded<&XmlStream::onText>);
    }

    /// Empty bytes end the part. Returns whether more is wanted.
    bool feed(std::string_view bytes) {
        sinceTag_ += bytes.size();
        if (sinceTag_ > longestRecord) {
            package_.fail(std::format("a value is longer than the limit of {} MiB", longestRecord >> 20));
        }
        const XML_Status status =
            XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), bytes.empty());
        if (thrown_) {
            std::rethrow_exception(thrown_);
        }
        if (status != XML_STATUS_OK && wanted_) {
            package_.fail(
                std::format("{} is damaged: {}", part_, XML_ErrorString(XML_GetErrorCode(parser_.get()))));
        }
        return wanted_ && !bytes.empty();
    }

private:
    template <auto Handler, typename... Arguments>
    static void guarded(void* data, Arguments... arguments) {
        auto& self = *static_cast<XmlStream*>(data);
        if (!self.wanted_) {
            return;
        }
        try {
            (self.*Handler)(arguments...);
        } catch (...) {
            self.thrown_ = std::current_exception();
            self.wanted_ = false;
        }
        if (!self.wanted_) {
            XML_StopParser(self.parser_.get(), XML_FALSE);
        }
    }

    void onStart(const char* name, const char** attributes) {
        constexpr int deepest = 200;
        if (++depth_ > deepest) {
            package_.fail(std::format("{} is nested deeper than the limit of {}", part_, deepest));
        }
        text_.clear();
        sinceTag_ = 0;
        events_.start({localName(name), attributes});
    }

    void onEnd(const char* name) {
        --depth_;
        wanted_ = !events_.end || events_.end(localName(name), text_);
        text_.clear();
    }

    void onText(const char* text, int size) { text_.append(text, static_cast<size_t>(size)); }

    const Package& package_;
    const std::string& part_;
    const XmlEvents& events_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
    std::string text_;
    size_t sinceTag_ = 0;
    int depth_ = 0;
    bool wanted_ = true;
    std::exception_ptr thrown_;
};

}  // namespace

std::optional<size_t> parseIndex(std::string_view text) {
    size_t index = 0;
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), index);
    return problem == std::errc() && end == text.end() ? std::optional(index) : std::nullopt;
}

std::string_view XmlElement::operator[](std::string_view attribute) const {
    for (const char** pair = attributes; *pair != nullptr; pair += 2) {
        if (localName(pair[0]) == attribute) {
            return pair[1];
        }
    }
    return {};
}

std::optional<size_t> XmlElement::number(std::string_view attribute) const {
    return parseIndex((*this)[attribute]);
}

Package::Package(const ReadJob& job)
    : job_(job), file_(job), archive_(zip_open(file_.path().c_str(), ZIP_RDONLY, nullptr), zip_discard) {
    if (file_.head() == "\xd0\xcf\x11\xe0") {
        fail("it has a password or is in the old xls format; save it as xlsx with no password");
    }
    if (!archive_) {
        fail("it is not an xlsx file, or was cut short");
    }
}

void Package::fail(std::string_view cause) const {
    throw Error(Fault::InvalidData, "{}: {}", job_.name, cause);
}

void Package::parse(const std::string& part, const XmlEvents& events) const {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> entry(
        zip_fopen(archive_.get(), part.c_str(), ZIP_FL_NOCASE), zip_fclose);
    zip_stat_t stated{};
    if (!entry || zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &stated) != 0) {
        fail(std::format("cannot read its part {}: {}", part, zip_strerror(archive_.get())));
    }
    const uint64_t compressed = fs::file_size(job_.path);
    refuseBomb(job_, compressed, stated.size);

    XmlStream stream(*this, part, events);
    std::string bytes(1 << 16, '\0');
    for (uint64_t inflated = 0;;) {
        throwIfStopped(job_.stop);
        const zip_int64_t count = zip_fread(entry.get(), bytes.data(), bytes.size());
        if (count < 0) {
            fail(std::format("{} is damaged: {}", part, zip_file_strerror(entry.get())));
        }
        refuseBomb(job_, compressed, inflated += count);
        if (!stream.feed({bytes.data(), static_cast<size_t>(count)})) {
            return;
        }
    }
}

}  // namespace reckoner::source
