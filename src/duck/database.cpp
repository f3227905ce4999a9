#include "duck/database.h"

#include <thread>

#include "base/cancellation.h"
#include "base/text.h"
#include "base/value_text.h"
#include "duck/chunk.h"
#include "duck/instance.h"
#include "duck/types.h"

namespace reckoner::duck {
namespace {

using Prepared = Handle<duckdb_prepared_statement, duckdb_destroy_prepare>;

struct Result {
    Result() = default;
    Result(const Result&) = delete;
    Result& operator=(const Result&) = delete;
    ~Result() { duckdb_destroy_result(&raw); }

    duckdb_result raw{};
};

/// DuckDB writes "Binder Error: cause", then hints about its own settings and the SQL that we generated.
Error errorOf(std::string_view message) {
    constexpr std::string_view separator = " Error: ";
    const size_t split = message.find(separator);
    const std::string_view category = message.substr(0, split);
    std::string_view cause =
        split == std::string_view::npos ? message : message.substr(split + separator.size());
    for (const std::string_view hints :
         {"\n\n", "\nLINE ", "\n\tCandidate functions", " You might need to add"}) {
        cause = cause.substr(0, cause.find(hints));
    }
    std::string line(trim(cause));
    std::ranges::replace(line, '\n', ' ');

    if (category == "Out of Memory") {
        return {Fault::OutOfResources, "the engine needs more memory than limits.memory allows: {}", line};
    }
    if (category == "INTERNAL" || category == "FATAL") {
        return {Fault::Internal, "the engine failed: {}", line};
    }
    const bool inSql = category == "Parser" || category == "Binder" || category == "Catalog" ||
                       category == "Syntax" || category == "Permission" || category == "Not implemented";
    return {inSql ? Fault::InvalidProject : Fault::InvalidData, "{}", line};
}

}  // namespace

struct Connection::Session {
    Session(std::shared_ptr<Instance> owner, const std::stop_token& stopToken)
        : instance(std::move(owner)),
          connection(instance->connect()),
          stop(stopToken),
          onStop(stopToken, [this] { interrupt(); }) {}

    /// DuckDB forgets an interrupt that comes just before a query starts, so this repeats it.
    void interrupt() {
        repeater = std::jthread([this](const std::stop_token& closed) {
            while (!closed.stop_requested()) {
                duckdb_interrupt(connection.get());
                std::this_thread::sleep_for(std::chrono::milliseconds(2));
            }
        });
    }

    [[noreturn]] void fail(const char* message) const {
        const Error error = errorOf(message == nullptr ? "FATAL Error: no cause given" : message);
        if (error.fault() == Fault::Internal) {
            instance->markBroken();
        }
        throwIfStopped(stop);
        throw Error(error);
    }

    [[nodiscard]] Prepared prepare(const std::string& sql) const {
        throwIfStopped(stop);
        duckdb_prepared_statement statement = nullptr;
        const duckdb_state state = duckdb_prepare(connection.get(), sql.c_str(), &statement);
        Prepared prepared(statement);
        if (state == DuckDBError) {
            fail(duckdb_prepare_error(statement));
        }
        return prepared;
    }

    std::shared_ptr<Instance> instance;
    ConnectionHandle connection;
    std::stop_token stop;
    std::jthread repeater;
    std::stop_callback<std::function<void()>> onStop;
};

Connection::Connection(std::unique_ptr<Session> session) : session_(std::move(session)) {}
Connection::Connection(Connection&&) noexcept = default;
Connection::~Connection() = default;

void Connection::execute(const std::string& sql) {
    throwIfStopped(session_->stop);
    Result result;
    if (duckdb_query(session_->connection.get(), sql.c_str(), &result.raw) == DuckDBError) {
        session_->fail(duckdb_result_error(&result.raw));
    }
}

void Connection::query(const Statement& statement, const BatchSink& sink, std::span<const Type> types) {
    const Prepared prepared = session_->prepare(statement.sql);
    for (size_t i = 0; i < statement.parameters.size(); ++i) {
        const std::string& text = statement.parameters[i];
        if (duckdb_bind_varchar_length(prepared.get(), i + 1, text.data(), text.size()) == DuckDBError) {
            session_->fail(duckdb_prepare_error(prepared.get()));
        }
    }
    Result result;
    if (duckdb_execute_prepared_streaming(prepared.get(), &result.raw) == DuckDBError) {
        session_->fail(duckdb_result_error(&result.raw));
    }

    Batch batch{.columns = std::vector<Vector>(duckdb_column_count(&result.raw))};
    for (size_t i = 0; i < batch.columns.size(); ++i) {
        const Type found = batchTypeOf(LogicalType(duckdb_column_logical_type(&result.raw, i)).get());
        batch.columns[i].type = i < types.size() ? types[i] : found;
        const Type& labelled = batch.columns[i].type;
        if (labelled.holdsBytes() != found.holdsBytes() || labelled.scale != found.scale) {
            throw Error(Fault::InvalidData, "column {} is {} where {} was expected", i + 1, found.describe(),
                        labelled.describe());
        }
    }
    while (const Chunk chunk{duckdb_fetch_chunk(result.raw)}) {
        fillBatch(chunk.get(), batch);
        sink(batch);
    }
    if (const char* problem = duckdb_result_error(&result.raw)) {
        session_->fail(problem);
    }
    throwIfStopped(session_->stop);
}

std::vector<TextRow> Connection::rows(const Statement& statement) {
    std::vector<TextRow> all;
    query(statement, [&](const Batch& batch) {
        for (size_t row = 0; row < batch.rows; ++row) {
            TextRow& values = all.emplace_back();
            for (const Vector& column : batch.columns) {
                auto& value = values.emplace_back();
                if (column.nulls[row] == 0) {
                    appendValueText(value.emplace(), column, row, session_->instance->timeZone());
                }
            }
        }
    });
    return all;
}

std::vector<ResultColumn> Connection::describe(const std::string& select) {
    std::vector<ResultColumn> columns;
    for (const TextRow& row : rows({.sql = "DESCRIBE " + select})) {
        columns.push_back({.name = *row[0], .engineType = *row[1], .type = typeOf(*row[1])});
    }
    return columns;
}

bool Connection::isSingleQuery(const std::string& sql) {
    duckdb_extracted_statements statements = nullptr;
    const idx_t count = duckdb_extract_statements(session_->connection.get(), sql.c_str(), &statements);
    const Handle<duckdb_extracted_statements, duckdb_destroy_extracted> owned(statements);
    if (const char* problem = duckdb_extract_statements_error(statements);
        problem != nullptr && *problem != 0) {
        session_->fail(problem);
    }
    return count == 1 &&
           duckdb_prepared_statement_type(session_->prepare(sql).get()) == DUCKDB_STATEMENT_TYPE_SELECT;
}

Connection Database::connect(const std::stop_token& stop) {
    const std::scoped_lock lock(mutex_);
    if (!instance_ || instance_->isBroken()) {
        instance_ = std::make_shared<Instance>(options_);
    }
    return Connection(std::make_unique<Connection::Session>(instance_, stop));
}

}  // namespace reckoner::duck
