#pragma once

#include "duck/database.h"
#include "source/files/data_file.h"
#include "source/typing/conversion.h"

namespace reckoner::source {

/// Asks the engine about files, and notes the answers in them. It connects only when one is not yet known.
class Examiner {
public:
    /// Only mirrored files need their `storage`.
    Examiner(duck::Database& database, std::stop_token stop, const Storage* storage = nullptr)
        : database_(database), stop_(std::move(stop)), storage_(storage) {}

    [[nodiscard]] const std::stop_token& stop() const { return stop_; }

    std::vector<duck::ResultColumn> describe(const DataFile& file);
    /// Gives the column a profile of the values that `text` makes of it, unless it has one.
    void profile(const DataFile& file, StoredColumn& column, const Rewrite& text, Origin origin);
    /// Throws, naming the row and value, if any value of the column does not fit the conversion.
    void check(DataFile& file, const StoredColumn& column, const Conversion& conversion);
    /// Gives the file the bounds of the column's converted values, unless it has them.
    void measure(DataFile& file, const StoredColumn& column, const Conversion& conversion);
    /// Fetches a file, and keeps it until the next one is needed.
    void hold(const ListedFile& file);

private:
    duck::Connection& connection();
    std::string scanOf(const DataFile& file);
    Bounds boundsOf(const std::string& select);

    duck::Database& database_;
    std::stop_token stop_;
    const Storage* storage_;
    std::optional<duck::Connection> connection_;
    std::string heldName_;
    Pin held_;
    /// By query. Many files share a folder's value.
    std::map<std::string, Bounds> folderBounds_;
};

}  // namespace reckoner::source
