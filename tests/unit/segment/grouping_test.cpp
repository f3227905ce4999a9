#include "segment/grouping_support.h"

namespace reckoner::segment {
namespace {

const ColumnSpec integerColumn{.type = Type::of(Kind::Integer)};
const ColumnSpec groupedText{.type = Type::of(Kind::String), .grouped = true};

Reading readingOf(State::Kind kind, size_t column) {
    return {.state = {.kind = kind, .column = column}};
}

/// From the snapshot, having checked that a rollup on the first column gives the same.
std::vector<Row> groupsOf(const Store& store, const std::vector<GroupKey>& keys,
                          const std::vector<Reading>& readings) {
    const Selection all = Selection::everything(store);
    const GroupSource snapshot{.store = &store, .rows = &all};
    std::vector<State> states(readings.size());
    std::ranges::transform(readings, states.begin(), &Reading::state);
    TestRollup rollup(store, {{.column = 0}}, states);
    const auto from = [&](const GroupSource& source) {
        return sortedRows(groupRows(store, {&source, 1}, keys, readings, noGroupLimit, {}));
    };
    std::vector<Row> groups = from(snapshot);
    rollup.add(snapshot);
    EXPECT_TRUE(from(rollup.source()) == groups);
    return groups;
}

Cell sumOfNumbers(const Type& type, const std::vector<Int128>& terms) {
    const MadeTable table({integerColumn, {.type = type}}, terms.size(), 1,
                          [&](size_t row) { return Row{Int128{row}, terms[row]}; });
    return groupsOf(table.store(), {}, {readingOf(State::Kind::Sum, 1)}).at(0).at(0);
}

double sumOfDoubles(const std::vector<double>& terms) {
    std::vector<Int128> numbers(terms.size());
    std::ranges::transform(terms, numbers.begin(), numberOfDouble);
    return doubleOfNumber(std::get<Int128>(*sumOfNumbers(Type::of(Kind::Double), numbers)));
}

TEST(Grouping, SumsDoublesWithoutLosingSmallTerms) {
    EXPECT_EQ(sumOfDoubles({1, 1e100, 1, -1e100}), 2);
    EXPECT_EQ(sumOfDoubles(std::vector(10, 0.1)), 1);
    EXPECT_EQ(sumOfDoubles({1, -INFINITY, 2}), -INFINITY);
    EXPECT_TRUE(std::isnan(sumOfDoubles({INFINITY, 1, -INFINITY})));
    EXPECT_TRUE(std::isnan(sumOfDoubles({1, NAN})));
}

TEST(Grouping, RefusesOnlyASumThatItselfOverflows) {
    const Type type = Type::decimal(38, 2);
    const Int128 large = powerOfTen(38) - 1;
    EXPECT_TRUE(sumOfNumbers(type, {INT64_MAX, 1}) == Cell(Int128{1} << 63));
    EXPECT_TRUE(sumOfNumbers(type, {INT64_MIN}) == Cell(Int128{INT64_MIN}));
    EXPECT_TRUE(sumOfNumbers(type, {large, large, -large}) == Cell(large));
    EXPECT_THAT([&] { sumOfNumbers(type, {large, large}); }, failsWith(Fault::InvalidData, "38 digits"));
}

TEST(Grouping, CountsDistinctValuesInVeryManyGroups) {
    constexpr size_t groups = 200'000;
    const MadeTable table({integerColumn, groupedText}, 2, groups, [](size_t row) {
        return Row{Int128{row % groups}, std::to_string(row % 2 == 0 ? row % groups : row)};
    });
    ASSERT_TRUE(table.store().sharesDictionary(1));
    EXPECT_EQ(table.store().estimateDistinct(0), groups);
    EXPECT_EQ(table.store().estimateDistinct(1), groups * 3 / 2);
    std::vector<Row> expected;
    expected.reserve(groups);
    for (Int128 group = 0; group < groups; ++group) {
        expected.push_back({group, 1 + (group % 2)});
    }
    EXPECT_TRUE(groupsOf(table.store(), {{.column = 0}}, {readingOf(State::Kind::Members, 1)}) == expected);
}

TEST(Grouping, MergesWhatSeveralThreadsHaveRead) {
    const MadeTable table({integerColumn, integerColumn, groupedText}, 12, 50'000, [](size_t row) {
        return Row{Int128{row % 3}, Int128{row}, std::to_string(row % 90'000)};
    });
    std::vector<Row> expected;
    for (Int128 group = 0; group < 3; ++group) {
        const Int128 last = 599'997 + group;
        expected.push_back({group, (group + last) * 100'000, group, last, Int128{30'000}});
    }
    using enum State::Kind;
    EXPECT_TRUE(groupsOf(table.store(), {{.column = 0}},
                         {readingOf(Sum, 1), readingOf(Min, 1), readingOf(Max, 1), readingOf(Members, 2)}) ==
                expected);
}

TEST(Grouping, AnswersAHundredThousandOverlappingWindows) {
    constexpr Int128 days = 50'000;
    constexpr Int128 length = 9'000;
    const MadeTable table({integerColumn, groupedText}, 1, days,
                          [](size_t day) { return Row{Int128{day}, std::to_string(day % 10'000)}; });
    std::vector<NumberRange> windows;
    std::vector<Row> expected;
    for (Int128 day = 0; day < days; ++day) {
        for (const Int128 first : {Int128{0}, std::max<Int128>(day - length + 1, 0)}) {
            const Int128 count = day - first + 1;
            expected.push_back(
                {Int128{windows.size()}, (first + day) * count / 2, std::min<Int128>(count, 10'000)});
            windows.push_back({.low = first, .high = day});
        }
    }
    EXPECT_TRUE(groupsOf(table.store(), {{.column = 0, .windows = &windows}},
                         {readingOf(State::Kind::Sum, 0), readingOf(State::Kind::Members, 1)}) == expected);
}

TEST(Grouping, KeepsTheRowsOfALeadingKeyTogetherAndIndexesIt) {
    constexpr size_t days = 40;
    constexpr size_t branches = 200;
    const MadeTable table({groupedText, groupedText, groupedText}, 1, days * 3 * branches, [](size_t row) {
        return Row{std::to_string(row % days), std::to_string(row / days % 3),
                   std::to_string(row / days / 3)};
    });
    const Selection all = Selection::everything(table.store());
    TestRollup rollup(table.store(), {{.column = 0}, {.column = 1}, {.column = 2}}, {State()});
    rollup.add({.store = &table.store(), .rows = &all}, noGroupLimit, std::to_array<size_t>({0, 2}));

    const Store& stored = *rollup.source().store;
    EXPECT_FALSE(stored.segments().front().column(2).indexBuckets().empty());
    const TextBound branch{.text = "17"};
    const Condition isBranch{.values = TextRange{.low = branch, .high = branch}};
    const Selection own = select(stored, Filter::of({.column = 2, .condition = isBranch}), {});
    ASSERT_EQ(own.rows(), days * 3);
    const auto ends = own.rowsAt(std::to_array<uint64_t>({0, 2}));
    EXPECT_EQ(ends[1].row, ends[0].row + 2);
}

class SmallGrouping : public ::testing::Test {
protected:
    static MadeTable tableOf(size_t rows) {
        return {{groupedText}, 1, rows, [](size_t row) { return Row{std::to_string(rowsPerBlock - row)}; }};
    }

    MadeTable table = tableOf(100);
    Selection all = Selection::everything(table.store());
    GroupSource source{.store = &table.store(), .rows = &all};
    State members{.kind = State::Kind::Members, .column = 0};
};

TEST_F(SmallGrouping, StopsWhenAsked) {
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THAT([&] { groupRows(table.store(), {&source, 1}, {}, {}, 1, stop.get_token()); },
                failsWith(Fault::Cancelled));
}

TEST_F(SmallGrouping, WritesNoRollupWithTooManyGroups) {
    TestRollup rollup(table.store(), {{.column = 0}}, {State()});
    EXPECT_FALSE(rollup.add(source, 99));
    EXPECT_TRUE(rollup.add(source, 100));
    EXPECT_EQ(rollup.source().rows->rows(), 100);
}

TEST_F(SmallGrouping, ARollupsTextKeyCanBeSelectedByRange) {
    TestRollup rollup(table.store(), {{.column = 0}}, {State()});
    rollup.add(source);
    const Condition fromText{.values = TextRange{.low = TextBound{.text = "4090"}}};
    EXPECT_EQ(select(*rollup.source().store, Filter::of({.column = 0, .condition = fromText}), {}).rows(), 7);
}

TEST_F(SmallGrouping, RefusesARollupThatDoesNotMatchTheSnapshot) {
    TestRollup sets(table.store(), {}, {members});
    TestRollup keyed(table.store(), {{.column = 0}}, {});
    sets.add(source);
    keyed.add(source);
    const MadeTable smaller = tableOf(99);
    const auto refuses = [](const MadeTable& snapshot, const RollupLayout& layout, const TestRollup& rollup) {
        EXPECT_THAT([&] { openRollup(snapshot.store(), layout, rollup.files()); },
                    failsWith(Fault::InvalidData));
    };
    refuses(smaller, {.states = {members}}, sets);
    refuses(smaller, {.keys = {0}}, keyed);
    refuses(table, {.states = {members}}, keyed);
    refuses(table, {.states = {State()}}, sets);
    refuses(table, {.keys = {0}, .states = {members}}, sets);
}

}  // namespace
}  // namespace reckoner::segment
