#include "fixture.h"
#include "source/database/database_source.h"
#include "source/database/pull.h"

namespace reckoner::source::db {
namespace {

using Cells = std::vector<std::optional<std::string>>;

/// What a scripted server answers to any query.
struct Script {
    std::vector<Column> columns;
    size_t rows = 0;
    std::function<Cells(size_t)> rowAt;
};

class ScriptedSession final : public Session {
public:
    static inline Script script;

    ScriptedSession(const Account& /*account*/, const std::stop_token& /*stop*/) {}

    [[nodiscard]] std::string server() const override { return "a script"; }
    std::vector<Column> start(const std::string& /*sql*/) override { return script.columns; }
    const Row* next() override {
        if (taken_ == script.rows) {
            return nullptr;
        }
        cells_ = script.rowAt(taken_++);
        row_.assign(cells_.begin(), cells_.end());
        return &row_;
    }

private:
    size_t taken_ = 0;
    Cells cells_;
    Row row_;
};

constexpr Driver scriptedDriver = driverOf<ScriptedSession>("scripted", 1, '"');

class Pulls : public Files {
protected:
    static void holdNumbers(size_t rows, size_t first = 0) {
        ScriptedSession::script = {{{.name = "n", .kind = Kind::Integer}}, rows, [=](size_t row) {
                                       return Cells{std::to_string(first + row)};
                                   }};
    }

    static void hold(Column column, Cells values) {
        column.name = "v";
        const size_t rows = values.size();
        ScriptedSession::script = {{std::move(column)}, rows, [values = std::move(values)](size_t row) {
                                       return Cells{values[row]};
                                   }};
    }

    std::unique_ptr<Feed> openTable(const TableSpec& spec = {.table = "t"}) {
        return source->openTable(spec, {.stateFolder = at(".state"), .database = &database});
    }

    /// The column's type, then its values.
    Lines pulled(Column column, Cells values, std::vector<ColumnSpec> declared = {}) {
        hold(std::move(column), std::move(values));
        const TablePtr table = openTable({.table = "t", .columns = std::move(declared)})->load({});
        Lines lines = rowsOf(table);
        lines.insert(lines.begin(), table->columns().front().type.describe());
        return lines;
    }

    std::unique_ptr<Source> source = openDatabase(
        scriptedDriver, {{"host", {"localhost"}}, {"database", {"d"}}, {"user", {"u"}}}, {.name = "db"});
};

TEST_F(Pulls, AppendedRowsLeaveEarlierPiecesStanding) {
    const auto feed = openTable();
    holdNumbers(rowsPerPiece + 1);
    const TablePtr first = feed->load({});
    EXPECT_EQ(feed->load({})->fingerprint(), first->fingerprint());

    holdNumbers(rowsPerPiece + 2);
    const TablePtr second = feed->load({});
    ASSERT_EQ(second->pieces().size(), 2);
    EXPECT_NE(second->fingerprint(), first->fingerprint());
    EXPECT_EQ(second->pieces()[0].fingerprint, first->pieces()[0].fingerprint);
    EXPECT_EQ(second->pieces()[1].rows, 2);
    EXPECT_TRUE(first->isIntact());
}

TEST_F(Pulls, AnOldVersionLastsAsLongAsItsTable) {
    const auto feed = openTable();
    holdNumbers(1, 7);
    TablePtr old = feed->load({});
    holdNumbers(1, 8);
    EXPECT_EQ(rowsOf(feed->load({})), Lines{"8"});
    EXPECT_EQ(rowsOf(old), Lines{"7"});
    old = nullptr;
    EXPECT_EQ(stagedFiles(), 1);
}

TEST_F(Pulls, APullThatBreaksOffLeavesTheLastVersion) {
    holdNumbers(1, 7);
    const std::string fingerprint = openTable()->load({})->fingerprint();
    holdNumbers(rowsPerPiece * 2);
    ScriptedSession::script.rowAt = [](size_t row) {
        return row <= rowsPerPiece ? Cells{"1"} : throw Error(Fault::Unavailable, "gone");
    };
    EXPECT_THAT([&] { openTable()->load({}); }, failsWith(Fault::Unavailable, "gone"));
    EXPECT_EQ(stagedFiles(), 1);
    EXPECT_EQ(openTable()->lastWhole()->fingerprint(), fingerprint);
    EXPECT_EQ(rowsOf(openTable()->lastWhole()), Lines{"7"});
    EXPECT_EQ(openTable({.table = "other"})->lastWhole(), nullptr);
}

TEST_F(Pulls, ADamagedPieceIsWrittenAgain) {
    holdNumbers(1, 7);
    writeFileAtomically(openTable()->load({})->engineFiles().front(), "damaged");
    EXPECT_EQ(rowsOf(openTable()->load({})), Lines{"7"});
}

TEST_F(Pulls, AnEmptyResultKeepsItsColumns) {
    EXPECT_EQ(pulled({.kind = Kind::Date}, {}), Lines{"date"});
    EXPECT_EQ(pulled({.kind = Kind::Decimal, .precision = 9, .scale = 2}, {}), Lines{"decimal(9,2)"});
}

TEST_F(Pulls, DecimalsAreExactOrStayText) {
    const Column loose{.kind = Kind::Decimal};
    EXPECT_EQ(pulled(loose, {"1.5", "-0.25", {}}), (Lines{"decimal(38,2)", "1.50", "-0.25", "NULL"}));
    EXPECT_EQ(pulled(loose, {"1.5", "NaN"}), (Lines{"string", "1.5", "NaN"}));
    const std::string nines(38, '9');
    EXPECT_EQ(pulled(loose, {nines + ".00"}), (Lines{"decimal(38,0)", nines}));
    EXPECT_EQ(pulled(loose, {nines, "0.1"}), (Lines{"string", nines, "0.1"}));
}

TEST_F(Pulls, ArraysBecomeLists) {
    EXPECT_EQ(pulled({.kind = Kind::Integer, .isArray = true}, {R"(["1",null])", "[]"}),
              (Lines{"list<integer>", "[1,null]", "[]"}));
    EXPECT_EQ(pulled({.isArray = true}, {R"(["a\"b","null"])"}),
              (Lines{"list<string>", R"(["a\"b","null"])"}));
    EXPECT_EQ(pulled({.isArray = true}, {R"([["a"]])"}), (Lines{"json", R"([["a"]])"}));
}

TEST_F(Pulls, DeclaredTypesApply) {
    EXPECT_EQ(pulled({}, {"20250115"}, {formatted("v", "%Y%m%d")}), (Lines{"date", "2025-01-15"}));
    EXPECT_EQ(pulled({.kind = Kind::Integer}, {"0", "1"}, {typed("v", Kind::Boolean)}),
              (Lines{"boolean", "false", "true"}));
    EXPECT_THAT([&] { pulled({}, {"1", "x"}, {typed("v", Kind::Integer)}); },
                isInvalid("table \"t\", row 2"));
}

TEST_F(Pulls, AValueThatNoTypeHoldsIsNamed) {
    EXPECT_THAT([&] { pulled({.kind = Kind::Timestamp}, {"294276-01-01 00:00:00"}); }, isInvalid("row 1"));
    EXPECT_THAT([&] { pulled({}, {"a", "\xff"}); }, isInvalid("row 2"));
}

TEST_F(Pulls, ReadingHasALimit) {
    const Lines queries{"q"};
    holdNumbers(mostRowsRead + 1);
    EXPECT_THAT([&] { source->read(queries, {}); }, isInvalid("more than the limit of 1,000,000 rows"));
}

}  // namespace
}  // namespace reckoner::source::db
