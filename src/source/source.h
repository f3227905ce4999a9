#pragma once

#include <map>
#include <span>

#include "base/error.h"
#include "source/feed.h"

namespace reckoner::source {

/// A database table, or a query in that database's own SQL. Exactly one is set.
struct TableSpec {
    std::string table;
    std::string sql;
    std::vector<ColumnSpec> columns;

    bool operator==(const TableSpec&) const = default;
};

struct TextResult {
    std::vector<std::string> names;
    std::vector<duck::TextRow> rows;
};

/// A system that holds data: storage for files, or a database. Thread-safe, and it outlives its feeds and
/// their tables. Whatever cannot reach it throws Fault::Unavailable in bounded time, naming the source and
/// the cause but never a secret; so does its feeds' `load`.
class Source {
public:
    virtual ~Source() = default;

    /// Connects and signs in. Gives a few words on what answered, such as "MySQL 9.6.0".
    virtual std::string check(const std::stop_token& stop) = 0;

    /// For storage. Like `openTable`, it contacts nothing until the feed is used.
    virtual std::unique_ptr<Feed> openFiles(const FileSpec& /*spec*/, const FeedContext& /*context*/) {
        throw Error(Fault::InvalidProject, "this source holds tables, not files");
    }
    /// For databases.
    virtual std::unique_ptr<Feed> openTable(const TableSpec& /*spec*/, const FeedContext& /*context*/) {
        throw Error(Fault::InvalidProject, "this source holds files, not tables");
    }
    /// For databases: the results of small read-only queries, all from one moment's data.
    virtual std::vector<TextResult> read(std::span<const std::string> /*queries*/,
                                         const std::stop_token& /*stop*/) {
        throw Error(Fault::InvalidProject, "this source holds files, not tables");
    }
};

/// A source's settings by key, with secrets filled in. Only a list setting has several values.
using Settings = std::map<std::string, std::vector<std::string>, std::less<>>;

struct SourceContext {
    /// The source's name, for messages.
    std::string name;
    fs::path projectFolder;
    /// The cache of remote files, which all of a project's sources and processes share.
    fs::path mirrorFolder;
    /// `limits.mirror`
    uint64_t mirrorBytes = 0;
};

struct Setting {
    std::string_view key;
    bool required = false;
    bool isList = false;
};

/// One `type` of source.
struct Connector {
    std::string_view type;
    bool isDatabase = false;
    std::span<const Setting> settings;
    /// Contacts nothing. Throws Fault::InvalidProject for a setting that makes no sense.
    std::unique_ptr<Source> (*open)(const Settings&, const SourceContext&) = nullptr;
};

std::span<const Connector> connectors();

}  // namespace reckoner::source
