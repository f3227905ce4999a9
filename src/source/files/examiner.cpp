#include "source/files/examiner.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "duck/types.h"

namespace reckoner::source {
namespace {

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

void Examiner::hold(const ListedFile& file) {
    if (!held_ || heldName_ != file.name) {
        held_ = nullptr;
        held_ = storage_->fetch({&file, 1}, stop_);
        heldName_ = file.name;
    }
}

std::string Examiner::scanOf(const DataFile& file) {
    if (file.mirrored) {
        hold(file.listed());
    }
    return readParquetSql(std::array{&file});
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

void Examiner::measure(DataFile& file, const StoredColumn& column, const Conversion& conversion) {
    const std::string sql = conversion.value(column.sql);
    if (file.boundsOf(sql) != nullptr) {
        return;
    }
    const bool inFolder = column.holding == Holding::Folder;
    // Dates repeat, and parsing one costs more than finding that it does.
    const std::string select = std::format("SELECT {} AS converted FROM (SELECT {} {} AS held{})",
                                           duck::batchSql(conversion.value("held"), conversion.engineType),
                                           conversion.engineType == "DATE" ? "DISTINCT" : "", column.sql,
                                           inFolder ? "" : " FROM " + scanOf(file));
    const auto measured = [&] { return reading(columnIn(file, column), [&] { return boundsOf(select); }); };
    if (inFolder && !folderBounds_.contains(select)) {
        folderBounds_.emplace(select, measured());
    }
    file.noteBounds(sql, inFolder ? folderBounds_[select] : measured());
}

Bounds Examiner::boundsOf(const std::string& select) {
    Bounds bounds;
    const std::string sql =
        std::format("SELECT min(converted), max(converted), count(converted) < count(*) FROM ({})", select);
    connection().query({.sql = sql}, [&](const Batch& row) {
        const Vector& low = row.columns[0];
        const Vector& high = row.columns[1];
        bounds.mayHaveNulls = row.columns[2].numbers[0] != 0;
        if (low.nulls[0] == 0 && low.type.holdsBytes()) {
            bounds.texts = {std::string(low.bytes[0]), std::string(high.bytes[0])};
        } else if (low.nulls[0] == 0) {
            bounds.numbers = {low.numbers[0], high.numbers[0]};
        }
    });
    return bounds;
}

}  // namespace reckoner::source
