#pragma once

#include "source/text/input.h"
#include "source/text/row_writer.h"

namespace reckoner::source {

/// Receives the parts of a JSON document in order. `depth` counts the arrays and objects around a part.
class JsonEvents {
public:
    virtual ~JsonEvents() = default;

    virtual void open(char bracket, int depth) = 0;
    virtual void close(char bracket, int depth) = 0;
    virtual void key(const std::string& name, int depth) = 0;
    /// A number comes as it was written. Null has no origin.
    virtual void scalar(std::string_view text, std::optional<Origin> origin, int depth) = 0;
};

/// Streams the JSON documents of a file, one after another.
class JsonParser {
public:
    /// Errors are reported through the writer.
    JsonParser(const ReadJob& job, const RowWriter& writer) : input_(job), writer_(writer) {}

    /// The first character of the next document, if there is one.
    std::optional<char> peek();
    void parse(JsonEvents& events);

    [[nodiscard]] uint64_t line() const { return line_; }
    [[noreturn]] void fail(std::string_view cause) const { writer_.fail(line_, cause); }
    /// Throws if a value of this size is too long.
    void limitValue(size_t bytes) const;

private:
    struct Cursor;
    struct Relay;

    bool atEnd();
    void advance();

    TextInput input_;
    const RowWriter& writer_;
    /// What is left of the input's window.
    std::string_view rest_;
    uint64_t line_ = 1;
    /// Read since the last event, all of which the parser holds.
    size_t tokenBytes_ = 0;
};

}  // namespace reckoner::source
