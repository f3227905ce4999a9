#include "source/postgres/postgres.h"

#include <libpq-fe.h>
#include <poll.h>

#include "source/database/database_source.h"
#include "source/database/waiter.h"
#include "source/postgres/postgres_options.h"
#include "source/postgres/postgres_values.h"

namespace reckoner::source {
namespace db {
namespace {

// The settings are local to the transaction, which leaves a pooled connection as it was. A scan that joined
// another in progress would give the same rows in a new order.
constexpr const char* beginSnapshotSql =
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL DateStyle = ISO; "
    "SET LOCAL IntervalStyle = iso_8601; SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex; "
    "SET LOCAL synchronize_seqscans = off";

constexpr int rowsPerChunk = 64;

/// Takes one of libpq's handshakes to its end, and tells whether it succeeded.
template <typename Handle>
bool completeHandshake(Waiter& waiter, Handle* handle, int (*socketOf)(const Handle*),
                       PostgresPollingStatusType (*advance)(Handle*)) {
    PostgresPollingStatusType status = PGRES_POLLING_WRITING;
    while (status != PGRES_POLLING_OK && status != PGRES_POLLING_FAILED && socketOf(handle) >= 0 &&
           waiter.await(socketOf(handle), status == PGRES_POLLING_READING ? POLLIN : POLLOUT)) {
        status = advance(handle);
    }
    return status == PGRES_POLLING_OK;
}

class PostgresSession final : public Session {
public:
    PostgresSession(const Account& account, const std::stop_token& stop)
        : account_(account),
          waiter_(account, stop),
          connection_(PQconnectStart(postgresOptionsOf(account).c_str()), PQfinish) {
        PQsetNoticeReceiver(connection(), [](void*, const PGresult*) {}, nullptr);
        require(completeHandshake(waiter_, connection(), PQsocket, PQconnectPoll));
        waiter_.connected();
        require(PQsetnonblocking(connection(), 1) == 0);
        send(PQsendQuery(connection(), beginSnapshotSql));
        while (takeResult()) {
        }
    }

    ~PostgresSession() override {
        if (PQtransactionStatus(connection()) == PQTRANS_ACTIVE) {
            cancelQuery();
        }
    }

    [[nodiscard]] std::string server() const override {
        const char* version = PQparameterStatus(connection(), "server_version");
        return std::format("PostgreSQL {}", version == nullptr ? "of unknown version" : version);
    }

    std::vector<Column> start(const std::string& sql) override {
        // Unlike PQsendQuery, this takes only one statement.
        send(PQsendQueryParams(connection(), sql.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0));
        require(PQsetChunkedRowsMode(connection(), rowsPerChunk) == 1);
        if (!takeResult() || PQnfields(result()) == 0 || PQresultStatus(result()) == PGRES_COPY_OUT) {
            throw account_.error(Fault::InvalidData, notAQuery);
        }
        columns_.clear();
        for (int i = 0; i < PQnfields(result()); ++i) {
            columns_.push_back(
                postgresColumnOf(PQfname(result(), i), PQftype(result(), i), PQfmod(result(), i)));
        }
        row_.resize(columns_.size());
        scratch_.resize(columns_.size());
        return columns_;
    }

    const Row* next() override {
        while (nextRow_ == PQntuples(result())) {
            if (!takeResult()) {
                return nullptr;
            }
        }
        for (int i = 0; i < std::ssize(row_); ++i) {
            const std::string_view text(PQgetvalue(result(), nextRow_, i),
                                        PQgetlength(result(), nextRow_, i));
            const bool isNull = text.empty() && PQgetisnull(result(), nextRow_, i) != 0;
            row_[i] = isNull ? std::nullopt : std::optional(postgresValueOf(text, columns_[i], scratch_[i]));
        }
        ++nextRow_;
        return &row_;
    }

private:
    [[nodiscard]] PGconn* connection() const { return connection_.get(); }
    [[nodiscard]] PGresult* result() const { return result_.get(); }

    void require(bool succeeded) const {
        if (!succeeded) {
            waiter_.throwIfGaveUp();
            throw account_.error(Fault::Unavailable, PQerrorMessage(connection()));
        }
    }

    /// Sends all of what one of the PQsend functions has queued.
    void send(int wasQueued) {
        require(wasQueued == 1);
        while (const int status = PQflush(connection())) {
            require(status > 0 && waiter_.await(PQsocket(connection()), POLLOUT));
        }
    }

    /// False when the query has no more results.
    bool takeResult() {
        // TLS may hold input that the socket no longer shows, so this is asked during a wait too.
        const auto hasNews = [&] { return PQconsumeInput(connection()) == 0 || PQisBusy(connection()) == 0; };
        if (PQisBusy(connection()) != 0) {
            while (!hasNews()) {
                require(waiter_.await(PQsocket(connection()), POLLIN, hasNews));
            }
            require(PQisBusy(connection()) == 0);
        }
        result_.reset(PQgetResult(connection()));
        nextRow_ = 0;
        if (!result_) {
            // Rows that were cut off must not pass for all there are.
            require(PQstatus(connection()) == CONNECTION_OK);
        } else if (PQresultStatus(result()) == PGRES_FATAL_ERROR ||
                   PQresultStatus(result()) == PGRES_BAD_RESPONSE) {
            failWithResult();
        }
        return result_ != nullptr;
    }

    [[noreturn]] void failWithResult() {
        const char* state = PQresultErrorField(result(), PG_DIAG_SQLSTATE);
        const char* message = PQresultErrorField(result(), PG_DIAG_MESSAGE_PRIMARY);
        throw account_.error(faultOfSqlState(state == nullptr ? "" : state),
                             message == nullptr ? PQresultErrorMessage(result()) : message);
    }

    /// The server would notice that its client is gone only when it has rows to send.
    void cancelQuery() const {
        const std::unique_ptr<PGcancelConn, void (*)(PGcancelConn*)> cancel(PQcancelCreate(connection()),
                                                                            PQcancelFinish);
        const Account hurried{.timeout = farewellTimeout};
        if (Waiter waiter(hurried, {}); PQcancelStart(cancel.get()) == 1) {
            completeHandshake(waiter, cancel.get(), PQcancelSocket, PQcancelPoll);
        }
    }

    const Account& account_;
    Waiter waiter_;
    std::unique_ptr<PGconn, void (*)(PGconn*)> connection_;
    std::unique_ptr<PGresult, void (*)(PGresult*)> result_{nullptr, PQclear};
    int nextRow_ = 0;
    std::vector<Column> columns_;
    Row row_;
    std::vector<std::string> scratch_;
};

constexpr Driver postgresDriver = driverOf<PostgresSession>("postgres", 5432, '"');

}  // namespace
}  // namespace db

Connector postgresConnector() {
    return db::connectorOf<db::postgresDriver>();
}

}  // namespace reckoner::source
