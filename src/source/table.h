#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/condition.h"
#include "duck/database.h"

namespace reckoner::source {

/// A piece of a table that is added, replaced or removed as a whole: one data file.
struct Piece {
    /// For messages.
    std::string name;
    /// Changes whenever the piece's content or place does.
    std::string fingerprint;
    uint64_t bytes = 0;
    uint64_t rows = 0;
};

/// One whole version of a dataset's data. Immutable, and safe to share between threads.
class Table {
public:
    virtual ~Table() = default;

    /// Under their physical names, which differ in more than letter case. Declared types are applied.
    [[nodiscard]] virtual const std::vector<duck::ResultColumn>& columns() const = 0;
    /// In the order of their paths.
    [[nodiscard]] virtual const std::vector<Piece>& pieces() const = 0;
    /// Changes whenever the rows or columns may have.
    [[nodiscard]] virtual const std::string& fingerprint() const = 0;
    /// When the newest piece was written.
    [[nodiscard]] virtual std::chrono::system_clock::time_point asOf() const = 0;

    /// A DuckDB `SELECT` of these columns (at least one) from these pieces (perhaps none), both given as
    /// indexes. Reads nothing. For the same pieces and column names the text changes only when the values
    /// may: a file or column added elsewhere leaves it as it was, so snapshots keep their parts.
    [[nodiscard]] virtual std::string scanSql(std::span<const size_t> columns,
                                              std::span<const size_t> pieces) const = 0;
    /// Every file that `scanSql` can name.
    [[nodiscard]] virtual std::vector<std::string> engineFiles() const = 0;
    /// Whether `scanSql` still reads this version. Ask after a scan: if not, its rows may mix versions.
    [[nodiscard]] virtual bool isIntact() const = 0;

    /// Makes these pieces readable by `scanSql`, and keeps them so while the result lives. Throws
    /// Fault::Unavailable if the source is down or no longer has them as they were.
    [[nodiscard]] virtual std::shared_ptr<const void> fetch(std::span<const size_t> /*pieces*/,
                                                            const std::stop_token& /*stop*/) const {
        return nullptr;
    }
    /// How many bytes of pieces a long job should fetch at a time.
    [[nodiscard]] virtual uint64_t bytesPerFetch() const { return UINT64_MAX; }

    /// False only if no row of the piece can pass. Reads nothing.
    [[nodiscard]] virtual bool mayMatch(size_t /*piece*/, size_t /*column*/,
                                        const Condition& /*condition*/) const {
        return true;
    }
    /// Bounds on a date or timestamp column's values in a piece, nulls aside, if known. Reads nothing.
    [[nodiscard]] virtual std::optional<NumberRange> rangeOf(size_t /*piece*/, size_t /*column*/) const {
        return std::nullopt;
    }
};

using TablePtr = std::shared_ptr<const Table>;

}  // namespace reckoner::source
