#include "source/files/examiner.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"

namespace reckoner::source {
namespace {

std::string scanOf(const DataFile& file) {
    return readParquetSql(std::array{&file});
}

/// Runs a query, so that a failure names what it was reading.
auto reading(const std::string& subject, const auto& query) {
    try {
        return query();
    } catch (const Error& error) {
        if (error.fault() != Fault::InvalidData && error.fault() != Fault::InvalidProject) {
            throw;
        }
        throw Error(Fault::InvalidData, "{}: {}", subject, error.what());
    }
}

std::string columnIn(const DataFile& file, const StoredColumn& column) {
    return std::format("{}, column {}", file.name, quote(column.name));
}

}  // namespace

duck::Connection& Examiner::connection() {
    if (!connection_) {
        connection_.emplace(database_.connect(stop_));
    }
    return *connection_;
}

std::vector<duck::ResultColumn> Examiner::describe(const DataFile& file) {
    return reading(file.name, [&] { return connection().describe("SELECT * FROM " + scanOf(file)); });
}

void Examiner::profile(const DataFile& file, StoredColumn& column, const Rewrite& text, Origin origin) {
    if (column.profile) {
        return;
    }
    Profile profile;
    uint64_t row = 0;
    const auto add = [&](const Batch& batch) {
        const Vector& values = batch.columns.front();
        for (size_t i = 0; i < batch.rows; ++i) {
            ++row;
            if (values.nulls[i] == 0) {
                profile.add(values.bytes[i], origin, row);
            }
        }
    };
    const std::string sql = std::format("SELECT {} FROM {}", text(column.sql), scanOf(file));
    reading(columnIn(file, column), [&] { connection().query({.sql = sql}, add); });
    column.profile = std::move(profile);
}

void Examiner::check(DataFile& file, const StoredColumn& column, const Conversion& conversion) {
    const std::string misfit = conversion.misfit(column.sql);
    const uint64_t id = hashBytes(misfit);
    if (std::ranges::contains(file.passedChecks, id)) {
        return;
    }
    const bool inFolder = column.holding == Holding::Folder;
    const std::string from = inFolder ? "" : " FROM " + scanOf(file);
    const std::string_view line = inFolder                          ? "0"
                                  : column.holding == Holding::Text ? lineColumn
                                                                    : "row_number() OVER ()";
    const std::string sql = std::format(
        "SELECT line, CAST(held AS VARCHAR) FROM (SELECT {} AS line, {} AS held{}) WHERE {} ORDER BY 1 LIMIT "
        "1",
        line, column.sql, from, conversion.misfit("held"));
    const auto found = reading(columnIn(file, column), [&] { return connection().rows({.sql = sql}); });
    if (!found.empty()) {
        throw valueError(file.place(std::stoull(*found[0][0])), column.name, *found[0][1],
                         conversion.complaint);
    }
    file.passedChecks.push_back(id);
}

}  // namespace reckoner::source
