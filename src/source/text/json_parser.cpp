#include "source/text/json_parser.h"

#include "base/json.h"

namespace reckoner::source {

// NOLINTBEGIN(readability-identifier-naming): the library chooses these names
struct JsonParser::Cursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    JsonParser* parser;

    char operator*() const { return parser->rest_.front(); }
    Cursor& operator++() {
        parser->advance();
        return *this;
    }
    bool operator==(const Cursor& /*end*/) const { return parser->atEnd(); }
};

struct JsonParser::Relay {
    JsonParser& parser;
    JsonEvents& events;
    int depth = 0;

    bool null() { return scalar("null", std::nullopt); }
    bool boolean(bool value) { return scalar(value ? "true" : "false", Origin::Boolean); }
    bool number_integer(int64_t value) { return scalar(std::to_string(value), Origin::Number); }
    bool number_unsigned(uint64_t value) { return scalar(std::to_string(value), Origin::Number); }
    bool number_float(double /*rounded*/, const std::string& text) { return scalar(text, Origin::Number); }
    bool string(const std::string& text) { return scalar(text, Origin::String); }
    static bool binary(const Json::binary_t& /*notInText*/) { return false; }
    bool start_object(size_t /*size*/) { return open('{'); }
    bool start_array(size_t /*size*/) { return open('['); }
    bool end_object() { return close('}'); }
    bool end_array() { return close(']'); }

    bool key(const std::string& name) {
        events.key(name, depth);
        return proceed();
    }

    [[noreturn]] bool parse_error(size_t /*at*/, const std::string& token,
                                  const Json::exception& problem) const {
        // The library writes "[id] parse error at line 1, column 2: while parsing - cause; last read: ...".
        std::string_view cause = problem.what();
        const size_t dash = cause.find(" - ");
        cause = cause.substr(dash == std::string_view::npos ? cause.find(' ') + 1 : dash + 3);
        constexpr size_t shown = 40;
        parser.fail(std::format("this is not valid JSON: {}, at {}",
                                cause.substr(0, cause.find("; last read")),
                                quote(token.substr(token.size() - std::min(token.size(), shown)))));
    }

    bool scalar(std::string_view text, std::optional<Origin> origin) {
        events.scalar(text, origin, depth);
        return proceed();
    }

    bool open(char bracket) {
        constexpr int deepest = 200;
        if (depth == deepest) {
            parser.fail(std::format("values are nested deeper than the limit of {}", deepest));
        }
        events.open(bracket, depth++);
        return proceed();
    }

    bool close(char bracket) {
        events.close(bracket, --depth);
        return proceed();
    }

    bool proceed() {
        parser.tokenBytes_ = 0;
        return true;
    }
};
// NOLINTEND(readability-identifier-naming)

void JsonParser::limitValue(size_t bytes) const {
    if (bytes > longestRecord) {
        fail(std::format("a value is longer than the limit of {} MiB", longestRecord >> 20));
    }
}

bool JsonParser::atEnd() {
    while (rest_.empty()) {
        limitValue(tokenBytes_);
        if (!input_.readMore(line_)) {
            return true;
        }
        rest_ = input_.text();
        input_.consume(rest_.size());
        tokenBytes_ += rest_.size();
    }
    return false;
}

void JsonParser::advance() {
    line_ += rest_.front() == '\n' ? 1 : 0;
    rest_.remove_prefix(1);
}

std::optional<char> JsonParser::peek() {
    while (!atEnd() && trim(rest_.substr(0, 1)).empty()) {
        advance();
    }
    return atEnd() ? std::nullopt : std::optional(rest_.front());
}

void JsonParser::parse(JsonEvents& events) {
    Relay relay{*this, events};
    constexpr bool mustBeLast = false;
    constexpr bool allowComments = true;
    Json::sax_parse(Cursor{this}, Cursor{this}, &relay, Json::input_format_t::json, mustBeLast,
                    allowComments);
}

}  // namespace reckoner::source
