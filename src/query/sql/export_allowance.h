#pragma once

#include "query/sql/sql_job.h"

namespace reckoner::query {

/// Keeps an export that has a row limit from holding more than so many of its datasets' rows could, as it
/// would if the statement packed many rows into each of its own.
class ExportAllowance {
public:
    ExportAllowance(SqlSession& session, const SqlJob& job) : session_(session), job_(job) {}

    /// Throws Fault::Forbidden if this many bytes, by `bytesIn`, are too many. Call it once, while the
    /// session runs no statement.
    void require(uint64_t bytes);
    [[nodiscard]] bool covers(uint64_t bytes) const;

    static uint64_t bytesIn(const Batch& batch);
    [[noreturn]] void refuse() const;

private:
    SqlSession& session_;
    const SqlJob& job_;
    /// Of each dataset's widest row so far, added up.
    uint64_t widest_ = 0;
};

}  // namespace reckoner::query
