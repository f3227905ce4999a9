#include "source/mysql/mysql.h"

#include "base/text.h"
#include "source/database/database_source.h"
#include "source/mysql/mysql_cell.h"
#include "source/mysql/mysql_link.h"

namespace reckoner::source {
namespace db {
namespace {

/// Queries are prepared statements. So each is one statement, is known to be a query before it runs, and
/// gives a FLOAT whole, where the text protocol keeps six digits.
class MysqlSession final : public Session {
public:
    MysqlSession(const Account& account, const std::stop_token& stop)
        : account_(account), link_(account, stop) {
        // A server may be set up to ignore the client's character set, or to cut results short.
        link_.execute("SET NAMES utf8mb4, sql_select_limit = 18446744073709551615");
        link_.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
        link_.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
        fixTimeZone();
    }

    ~MysqlSession() override {
        if (isRunning_) {
            link_.sever();
            killQuery();
        }
    }

    [[nodiscard]] std::string server() const override {
        return std::format("{} {}", mysql_get_server_name(link_.handle()),
                           mysql_get_server_info(link_.handle()));
    }

    std::vector<Column> start(const std::string& sql) override {
        link_.call([&] { statement_.reset(mysql_stmt_init(link_.handle())); });
        if (!statement_) {
            throw std::bad_alloc();
        }
        require(link_.call([&] { return mysql_stmt_prepare(statement(), sql.data(), sql.size()); }));
        if (mysql_stmt_field_count(statement()) == 0) {
            link_.fail(Fault::InvalidData, notAQuery);
        }
        if (mysql_stmt_param_count(statement()) > 0) {
            link_.fail(Fault::InvalidData, "the query has a parameter, `?`, which nothing gives a value");
        }
        isRunning_ = true;
        require(link_.call([&] { return mysql_stmt_execute(statement()); }));
        return bindColumns();
    }

    const Row* next() override {
        const int outcome = link_.call([&] { return mysql_stmt_fetch(statement()); });
        if (outcome == MYSQL_NO_DATA) {
            isRunning_ = false;
            return nullptr;
        }
        outcome == MYSQL_DATA_TRUNCATED ? fetchLongValues() : require(outcome);
        std::ranges::transform(cells_, row_.begin(), &MysqlCell::text);
        return &row_;
    }

private:
    [[nodiscard]] MYSQL_STMT* statement() const { return statement_.get(); }

    void require(int outcome) const {
        if (outcome != 0) {
            link_.fail(faultOfSqlState(mysql_stmt_sqlstate(statement())), mysql_stmt_error(statement()));
        }
    }

    /// A TIMESTAMP comes on the session's clock, which daylight saving would make ambiguous. The server's
    /// present offset is fixed instead of UTC, so that CURDATE() in a query still means what it usually does.
    void fixTimeZone() {
        start("SELECT TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP(), NOW())");
        int minutes = 0;
        while (const Row* row = next()) {
            minutes = std::stoi(std::string(row->front().value_or("0")));
        }
        utcOffset_ = minutes * 60;
        link_.execute(std::format("SET time_zone = '{}{:02}:{:02}'", minutes < 0 ? '-' : '+',
                                  std::abs(minutes) / 60, std::abs(minutes) % 60));
    }

    std::vector<Column> bindColumns() {
        const std::span fields(mariadb_stmt_fetch_fields(statement()), mysql_stmt_field_count(statement()));
        std::vector<Column> columns;
        for (const MYSQL_FIELD& field : fields) {
            auto column = mysqlColumnOf(field);
            if (!column) {
                link_.fail(
                    Fault::InvalidData,
                    std::format(
                        "column {} cannot be read as it is: cast it to a number or to text in the query",
                        quote(field.name)));
            }
            column->utcOffset = column->kind == Kind::TimestampTz ? utcOffset_ : 0;
            columns.push_back(*std::move(column));
        }
        cells_ = std::vector<MysqlCell>(fields.begin(), fields.end());
        row_.resize(cells_.size());
        bindCells();
        return columns;
    }

    void bindCells() {
        auto bindings = cells_ | std::views::transform(&MysqlCell::binding) | std::ranges::to<std::vector>();
        require(mysql_stmt_bind_result(statement(), bindings.data()));
    }

    void fetchLongValues() {
        for (unsigned i = 0; i < cells_.size(); ++i) {
            if (cells_[i].growToFit()) {
                MYSQL_BIND binding = cells_[i].binding();
                require(mysql_stmt_fetch_column(statement(), &binding, i, 0));
            }
        }
        bindCells();
    }

    /// The server would notice that its client is gone only when it has rows to send.
    void killQuery() const {
        try {
            Account hurried = account_;
            hurried.timeout = farewellTimeout;
            MysqlLink(hurried, {}).execute(std::format("KILL QUERY {}", mysql_thread_id(link_.handle())));
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it has ended, or is out of reach
        }
    }

    const Account& account_;
    /// Outlives the connection, because closing it on an open one would first read all its rows.
    std::unique_ptr<MYSQL_STMT, my_bool (*)(MYSQL_STMT*)> statement_{nullptr, mysql_stmt_close};
    MysqlLink link_;
    int64_t utcOffset_ = 0;
    bool isRunning_ = false;
    std::vector<MysqlCell> cells_;
    Row row_;
};

constexpr Driver mysqlDriver = driverOf<MysqlSession>("mysql", 3306, '`');

}  // namespace
}  // namespace db

Connector mysqlConnector() {
    return db::connectorOf<db::mysqlDriver>();
}

}  // namespace reckoner::source
