#pragma once

#include "duck/database.h"
#include "source/files/data_file.h"
#include "source/typing/conversion.h"

namespace reckoner::source {

/// Asks the engine about files, and notes the answers in them. It connects only when one is not yet known.
class Examiner {
public:
    Examiner(duck::Database& database, std::stop_token stop) : database_(database), stop_(std::move(stop)) {}

    [[nodiscard]] const std::stop_token& stop() const { return stop_; }

    std::vector<duck::ResultColumn> describe(const DataFile& file);
    /// Gives the column a profile of the values that `text` makes of it, unless it has one.
    void profile(const DataFile& file, StoredColumn& column, const Rewrite& text, Origin origin);
    /// Throws, naming the row and value, if any value of the column does not fit the conversion.
    void check(DataFile& file, const StoredColumn& column, const Conversion& conversion);

private:
    duck::Connection& connection();

    duck::Database& database_;
    std::stop_token stop_;
    std::optional<duck::Connection> connection_;
};

}  // namespace reckoner::source
