#include "source/database/table_feed.h"

#include "base/hash.h"
#include "source/files/archive.h"
#include "source/files/file_table.h"

namespace reckoner::source::db {
namespace {

/// A pull's pieces are staged files like any other: the state folder switches versions atomically, keeps
/// those that tables still read, and removes the rest.
class TableFeed final : public Feed {
public:
    TableFeed(Pull pull, std::vector<ColumnSpec> declared, const FeedContext& context)
        : pull_(std::move(pull)),
          spec_{.columns = std::move(declared)},
          database_(*context.database),
          folder_(context.stateFolder) {}

    bool hasChanged(const std::stop_token& /*stop*/) override { return true; }

    TablePtr load(const std::stop_token& stop) override {
        const FileLock lock = folder_.lock(stop);
        try {
            State state{.whole = pullPieces(pull_, folder_, stop), .wholeSpec = specKey()};
            TablePtr table = tableOf(state.whole, stop);
            folder_.write(state);
            return last_ = std::move(table);
        } catch (...) {
            const Error error = currentError();
            folder_.write(folder_.read());  // removes the pieces of the unfinished version
            throw Error(error);
        }
    }

    TablePtr lastWhole() override {
        if (!last_) {
            if (State state = folder_.read(); state.wholeSpec == specKey()) {
                last_ = tableOf(state.whole, {});
            }
        }
        return last_;
    }

private:
    [[nodiscard]] std::string specKey() const {
        const Account& account = pull_.account;
        Fingerprint key;
        key.add(archive::bytesOf(std::string(pull_.driver.type), account.host, account.port, account.database,
                                 account.user, pull_.sql, folder_.stagedPath("").native(),
                                 std::string(database_.options().timeZone.name())));
        for (const ColumnSpec& column : spec_.columns) {
            key.add(archive::bytesOf(column.column, column.type.transform(&Type::describe), column.format));
        }
        return key.hex();
    }

    /// Notes in `pieces` what it finds out about their values.
    [[nodiscard]] TablePtr tableOf(std::vector<DataFile>& pieces, const std::stop_token& stop) const {
        Examiner examiner(database_, stop);
        Schema schema = unifySchemas(pieces, spec_, examiner);
        return makeFileTable(pieces, std::move(schema), specKey(), folder_.lease(pieces));
    }

    Pull pull_;
    FileSpec spec_;
    duck::Database& database_;
    StateFolder folder_;
    TablePtr last_;
};

}  // namespace

std::unique_ptr<Feed> openTableFeed(Pull pull, std::vector<ColumnSpec> declared, const FeedContext& context) {
    return std::make_unique<TableFeed>(std::move(pull), std::move(declared), context);
}

}  // namespace reckoner::source::db
