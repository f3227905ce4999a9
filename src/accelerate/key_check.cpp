#include "accelerate/key_check.h"

#include "base/hash.h"
#include "base/json.h"
#include "base/text.h"
#include "duck/quote.h"

namespace reckoner::accelerate {
namespace {

constexpr int keyMemoryFormat = 1;
constexpr std::string_view duplicateWords = "is not unique";

}  // namespace

KeyCheck::KeyCheck(source::TablePtr table, Key key, fs::path memoryFile)
    : table_(std::move(table)), key_(std::move(key)), memoryFile_(std::move(memoryFile)) {}

std::string KeyCheck::markOf(size_t piece) const {
    return Fingerprint()
        .add(table_->pieces()[piece].fingerprint)
        .add(table_->scanSql(key_.columns, std::span(&piece, 1)))
        .hex();
}

void KeyCheck::recall() {
    for (size_t piece = marks_.size(); piece < table_->pieces().size(); ++piece) {
        marks_.push_back(markOf(piece));
    }
    const Json stored = Json::parse(readFileIfPresent(memoryFile_).value_or(""), nullptr, false);
    if (stored.is_object() && stored.value("format", Json()) == keyMemoryFormat &&
        stored.contains("passed")) {
        passed_ = stored.at("passed");
    }
}

std::optional<std::string> KeyCheck::pendingSql(std::span<const size_t> pieces) {
    const std::scoped_lock lock(mutex_);
    const auto hasPassed = [&](size_t piece) {
        return piece < marks_.size() && passed_.contains(marks_[piece]);
    };
    if (!std::ranges::all_of(pieces, hasPassed)) {
        recall();
    }
    std::vector<size_t> known;
    std::vector<size_t> added;
    std::ranges::partition_copy(pieces, std::back_inserter(known), std::back_inserter(added), hasPassed);
    if (added.empty()) {
        return std::nullopt;
    }

    std::vector<std::string> columns;
    std::vector<std::string> matches;
    std::vector<std::string> values;
    for (size_t i = 0; i < key_.columns.size(); ++i) {
        const std::string column = duck::identifier(table_->columns()[key_.columns[i]].name);
        columns.push_back(column);
        matches.push_back(std::format("earlier.{0} IS NOT DISTINCT FROM added.{0}", column));
        values.push_back(
            std::format("{} || coalesce({}::VARCHAR, 'null')", duck::literal(key_.names[i] + " = "), column));
    }
    std::string candidates = table_->scanSql(key_.columns, added);
    if (!known.empty()) {
        candidates = std::format("FROM ({0}) UNION ALL FROM ({1}) earlier SEMI JOIN ({0}) added ON {2}",
                                 candidates, table_->scanSql(key_.columns, known), join(matches, " AND "));
    }
    return std::format(
        "SELECT error({0} || concat_ws(', ', {1}) || ' is in ' || count(*) || ' rows') FROM ({2}) GROUP BY "
        "{3} HAVING count(*) > 1 LIMIT 1",
        duck::literal(std::format("the key of dataset {} {}: ", quote(key_.dataset), duplicateWords)),
        join(values, ", "), candidates, join(columns, ", "));
}

void KeyCheck::notePassed(std::span<const size_t> pieces) {
    const std::scoped_lock lock(mutex_);
    passed_.clear();
    for (const size_t piece : pieces) {
        passed_.insert(marks_.at(piece));
    }
    fs::create_directories(memoryFile_.parent_path());
    writeFileAtomically(memoryFile_, jsonText({{"format", keyMemoryFormat}, {"passed", passed_}}));
}

void KeyCheck::verify(duck::Connection& connection, std::span<const size_t> pieces) {
    const std::scoped_lock lock(verifying_);
    if (duplicate_) {
        throw Error(*duplicate_);
    }
    const auto sql = pendingSql(pieces);
    if (!sql) {
        return;
    }
    try {
        connection.execute(*sql);
    } catch (const Error& error) {
        if (std::string_view(error.what()).contains(duplicateWords) && table_->isIntact()) {
            duplicate_ = error;
        }
        throw;
    }
    if (table_->isIntact()) {
        notePassed(pieces);
    }
}

}  // namespace reckoner::accelerate
