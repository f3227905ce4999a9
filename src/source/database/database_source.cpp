#include "source/database/database_source.h"

#include "base/cancellation.h"
#include "base/text.h"
#include "source/database/table_feed.h"

namespace reckoner::source::db {
namespace {

class DatabaseSource final : public Source {
public:
    DatabaseSource(const Driver& driver, Account account) : driver_(driver), account_(std::move(account)) {}

    std::string check(const std::stop_token& stop) override {
        return driver_.connect(account_, stop)->server();
    }

    std::unique_ptr<Feed> openTable(const TableSpec& spec, const FeedContext& context) override {
        const bool isTable = spec.sql.empty();
        Pull pull{.driver = driver_,
                  .account = account_,
                  .sql = isTable ? "SELECT * FROM " + tableNameSql(spec.table, driver_.nameQuote) : spec.sql,
                  .name = isTable ? "table " + quote(spec.table) : "the query " + quote(trim(spec.sql))};
        return openTableFeed(std::move(pull), spec.columns, context);
    }

    std::vector<TextResult> read(std::span<const std::string> queries, const std::stop_token& stop) override {
        const auto session = driver_.connect(account_, stop);
        std::vector<TextResult> results;
        for (const std::string& query : queries) {
            results.push_back(resultOf(*session, query, stop));
        }
        return results;
    }

private:
    TextResult resultOf(Session& session, const std::string& query, const std::stop_token& stop) const {
        const auto refusal = [&](const std::string& cause) {
            return account_.error(Fault::InvalidData,
                                  std::format("the query {} gives {}", quote(trim(query)), cause));
        };
        TextResult result;
        for (const Column& column : session.start(query)) {
            result.names.push_back(column.name);
        }
        size_t bytes = 0;
        while (const Row* row = session.next()) {
            throwIfStopped(stop);
            for (const auto& [name, value] : std::views::zip(result.names, *row)) {
                bytes += sizeof(duck::TextRow::value_type) + value.value_or("").size();
                if (!isUtf8(value.value_or(""))) {
                    throw refusal(std::format("bytes that are not UTF-8 text in column {}, row {}",
                                              quote(name), result.rows.size() + 1));
                }
            }
            if (result.rows.size() == mostRowsRead || bytes > mostBytesRead) {
                throw refusal(std::format("more than the limit of {} rows or {}", groupedDigits(mostRowsRead),
                                          byteSizeText(mostBytesRead)));
            }
            result.rows.emplace_back(row->begin(), row->end());
        }
        return result;
    }

    const Driver& driver_;
    Account account_;
};

/// Takes a name off the front of `rest`, up to the next dot. Nothing if it is empty or badly quoted.
std::optional<std::string> takeNamePart(std::string_view& rest) {
    std::string part;
    if (const char mark = rest.empty() ? '.' : rest.front(); mark != '"' && mark != '`') {
        part = rest.substr(0, rest.find('.'));
        rest.remove_prefix(part.size());
    } else {
        // Within quotes, a doubled mark stands for one.
        for (bool isFirst = true; rest.starts_with(mark); isFirst = false) {
            const size_t end = rest.find(mark, 1);
            if (end == std::string_view::npos) {
                return std::nullopt;
            }
            part += isFirst ? rest.substr(1, end - 1) : rest.substr(0, end);
            rest.remove_prefix(end + 1);
        }
    }
    const bool endsHere = rest.empty() || rest.starts_with('.');
    return endsHere && !part.empty() ? std::optional(part) : std::nullopt;
}

}  // namespace

std::unique_ptr<Source> openDatabase(const Driver& driver, const Settings& settings,
                                     const SourceContext& context) {
    return std::make_unique<DatabaseSource>(driver, readAccount(settings, context, driver.defaultPort));
}

std::string tableNameSql(std::string_view name, char nameQuote) {
    std::string sql;
    for (std::string_view rest = name;; rest.remove_prefix(1), sql += '.') {
        const auto part = takeNamePart(rest);
        if (!part) {
            throw Error(Fault::InvalidProject, "`table` must be a name or schema.name, not {}", quote(name));
        }
        sql += nameQuote;
        for (const char c : *part) {
            sql.append(c == nameQuote ? 2 : 1, c);
        }
        sql += nameQuote;
        if (rest.empty()) {
            return sql;
        }
    }
}

}  // namespace reckoner::source::db
