#pragma once

#include <mutex>
#include <set>

#include "base/error.h"
#include "source/table.h"

namespace reckoner::accelerate {

/// Checks that a dataset's declared key has no duplicate in one version of its data. What has passed is
/// remembered on disk, so a new file costs a lookup of its own keys. Thread-safe.
class KeyCheck {
public:
    struct Key {
        std::string dataset;
        /// Indexes into the table's columns, and the fields' names.
        std::vector<size_t> columns;
        std::vector<std::string> names;

        bool operator==(const Key&) const = default;
    };

    KeyCheck(source::TablePtr table, Key key, fs::path memoryFile);

    [[nodiscard]] const Key& key() const { return key_; }

    /// A statement that fails, naming the value, if these pieces hold a duplicate. Nothing if they have
    /// passed already.
    std::optional<std::string> pendingSql(std::span<const size_t> pieces);
    /// Call it only if the table was still intact after that statement.
    void notePassed(std::span<const size_t> pieces);

    /// Does both. The pieces must have been fetched.
    void verify(duck::Connection& connection, std::span<const size_t> pieces);

private:
    /// Names a piece's keys: the piece, and how they are read from it.
    [[nodiscard]] std::string markOf(size_t piece) const;
    void recall();

    source::TablePtr table_;
    Key key_;
    fs::path memoryFile_;

    std::mutex mutex_;
    std::vector<std::string> marks_;
    /// Marks of pieces that hold no duplicate among them.
    std::set<std::string> passed_;

    std::mutex verifying_;
    std::optional<Error> duplicate_;
};

}  // namespace reckoner::accelerate
