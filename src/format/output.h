#pragma once

#include <string>

#include "format/writer.h"

namespace reckoner::format {

/// Gathers a file's bytes, and passes them to a sink in large pieces.
///
/// Until `finish`, the last two bytes are kept back. So output that breaks off ends inside a line or
/// message, and readers of JSON Lines and Arrow, which need no footer, see that it is incomplete.
class Output {
public:
    explicit Output(ByteSink sink) : sink_(std::move(sink)) {}

    /// Append here, then call `passIfFull`.
    std::string& pending() { return pending_; }

    void passIfFull() {
        if (pending_.size() >= pieceBytes) {
            pass(pending_.size() - keptBackBytes);
        }
    }

    void write(std::string_view bytes) {
        pending_ += bytes;
        passIfFull();
    }

    void finish() { pass(pending_.size()); }

private:
    static constexpr size_t pieceBytes = 128 << 10;
    static constexpr size_t keptBackBytes = 2;

    void pass(size_t bytes) {
        if (bytes > 0) {
            sink_(std::string_view(pending_).substr(0, bytes));
            pending_.erase(0, bytes);
        }
    }

    ByteSink sink_;
    std::string pending_;
};

}  // namespace reckoner::format
