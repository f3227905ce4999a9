#include <hwy/targets.h>

#include "base/parallel.h"
#include "segment/ordering.h"
#include "segment/random_table.h"

namespace reckoner::segment {
namespace {

bool holds(const NumberSet& set, const Cell& cell) {
    return std::ranges::any_of(set.ranges, [&](const NumberRange& range) {
        return range.low <= std::get<Int128>(*cell) && std::get<Int128>(*cell) <= range.high;
    });
}

bool holds(const TextSet& set, const Cell& cell) {
    return std::ranges::contains(set.values, std::get<std::string>(*cell));
}

bool holds(const TextRange& range, const Cell& cell) {
    const auto& text = std::get<std::string>(*cell);
    return (!range.low || text > range.low->text || (range.low->included && text == range.low->text)) &&
           (!range.high || text < range.high->text || (range.high->included && text == range.high->text));
}

bool holds(const TextSearch& search, const Cell& cell) {
    const std::string text = folded(std::get<std::string>(*cell));
    return search.atStart ? text.starts_with(search.text) : text.contains(search.text);
}

bool passes(const Filter& filter, const Row& row) {
    const auto part = [&](const Filter& inner) { return passes(inner, row); };
    if (!filter.test) {
        return filter.isOr ? std::ranges::any_of(filter.parts, part)
                           : std::ranges::all_of(filter.parts, part);
    }
    const auto& [column, condition] = *filter.test;
    if (!row[column]) {
        return condition.matchesNull;
    }
    return std::visit([&](const auto& values) { return holds(values, row[column]); }, condition.values) !=
           condition.negated;
}

std::vector<const Row*> expectedRows(const RandomTable& table, const Filter& filter,
                                     std::vector<SortKey> keys) {
    std::vector<const Row*> rows;
    for (const Row& row : table.rows()) {
        if (passes(filter, row)) {
            rows.push_back(&row);
        }
    }
    keys.append_range(table.store().schema().order);
    std::ranges::sort(rows, [&](const Row* left, const Row* right) {
        for (const SortKey& key : keys) {
            const Cell& a = (*left)[key.column];
            const Cell& b = (*right)[key.column];
            if (a != b) {
                return a && (!b || (*a < *b) != key.descending);
            }
        }
        return false;
    });
    return rows;
}

std::vector<Row> servedRows(const Store& store, const Selection& selection, std::span<const SortKey> keys,
                            uint64_t from, uint64_t to) {
    std::vector<size_t> columns(store.schema().columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    std::vector<Row> rows;
    const auto collect = [&](std::span<const RowRef> refs) {
        Batch batch;
        store.decode(columns, refs, batch);
        for (size_t i = 0; i < batch.rows; ++i) {
            Row& row = rows.emplace_back();
            for (const Vector& column : batch.columns) {
                if (column.nulls[i] != 0) {
                    row.emplace_back();
                } else if (column.type.holdsBytes()) {
                    row.emplace_back(std::string(column.bytes[i]));
                } else {
                    row.emplace_back(column.numbers[i]);
                }
            }
        }
    };
    visitInOrder(store, selection, keys, from, to, collect, {});
    return rows;
}

TEST(Store, AgreesWithNaiveFilteringAndSortingOnEveryInstructionSet) {
    const std::array<int64_t, 3> targets = {hwy::SupportedTargets(),
                                            hwy::SupportedTargets() & ~(HWY_AVX2 - 1), HWY_SSSE3};
    const char* seeds = std::getenv("RECKONER_TEST_SEEDS");
    for (unsigned seed = 0; seed < (seeds == nullptr ? 24 : 24 * std::stoul(seeds)); ++seed) {
        hwy::SetSupportedTargetsForTest(targets.at(seed % targets.size()));
        RandomTable table(seed);
        for (int round = 0; round < 40; ++round) {
            SCOPED_TRACE(std::format("seed {}, round {}", seed, round));
            const Filter filter = table.filter();
            const std::vector<SortKey> keys = table.sortKeys();
            const std::vector<const Row*> expected = expectedRows(table, filter, keys);
            const Selection selection = select(table.store(), filter, {});
            ASSERT_EQ(selection.rows(), expected.size());
            for (int page = 0; page < 4; ++page) {
                const auto size = table.pick<uint64_t>({1, 50, 50, 1000, page == 0 ? expected.size() : 7});
                const uint64_t from = table.pick(
                    {uint64_t{0}, table.below(expected.size() + 2), table.below(expected.size() + 2)});
                const auto wanted = expected | std::views::drop(from) | std::views::take(size);
                ASSERT_TRUE(std::ranges::equal(servedRows(table.store(), selection, keys, from, from + size),
                                               wanted, {}, {},
                                               [](const Row* row) -> const Row& { return *row; }));
            }
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(Store, ScansThatAreSharedBetweenThreadsKeepEveryRowInOrder) {
    constexpr size_t rowsPerFile = 200'000;
    constexpr Int128 divisor = 1009;
    const ScratchFolder folder = testFolder();
    const Schema schema{.columns = {{.type = Type::of(Kind::Integer)}, {.type = Type::of(Kind::Integer)}},
                        .order = {{.column = 0}}};
    std::vector<SharedDictionary> unused(2);
    std::vector<Segment> segments;
    for (size_t file = 0; file < 10; ++file) {
        Batch batch{.rows = rowsPerFile,
                    .columns = {{.type = schema.columns[0].type}, {.type = schema.columns[1].type}}};
        for (size_t row = file * rowsPerFile; row < (file + 1) * rowsPerFile; ++row) {
            batch.columns[0].numbers.push_back(row);
            batch.columns[1].numbers.push_back(row % divisor);
        }
        batch.columns[0].nulls = batch.columns[1].nulls = std::vector<uint8_t>(rowsPerFile);
        Writer writer(schema, unused, folder.path(), 1 << 30);
        writer.append(batch);
        segments.emplace_back(
            std::make_shared<StoredFile>(folder.path() / writer.finish().at(0), segmentMagic),
            std::vector<std::shared_ptr<const Dictionary>>(2));
    }
    const Store store(schema, std::move(segments));

    forEachInParallel(60, 3, [&](size_t remainder) {
        std::vector<Row> expected;
        for (Int128 id = remainder; id < store.rows(); id += divisor) {
            expected.push_back({id, Int128{remainder}});
        }
        const Condition wanted{.values = numberSet({{.low = remainder, .high = remainder}})};
        const Selection selection = select(store, Filter::of({.column = 1, .condition = wanted}), {});
        EXPECT_TRUE(servedRows(store, selection, {}, 0, store.rows()) == expected) << remainder;
    });
}

TEST(StoredFile, RefusesAnyDamage) {
    const ScratchFolder folder = testFolder();
    const fs::path path = folder.path() / "file";
    FileBuilder builder;
    builder.write(path, segmentMagic, builder.add(std::string("content")), 1);
    const std::string whole = readFile(path);
    EXPECT_EQ(StoredFile(path, segmentMagic).trailer().rows, 1);

    const auto open = [&] { const StoredFile file(path, segmentMagic); };
    for (size_t at = 0; at < whole.size(); ++at) {
        std::string flipped = whole;
        flipped[at] ^= 1;
        writeFileAtomically(path, flipped);
        EXPECT_THAT(open, failsWith(Fault::InvalidData)) << at;
        writeFileAtomically(path, whole.substr(0, at));
        EXPECT_THAT(open, failsWith(Fault::InvalidData, "damaged")) << at;
    }
}

}  // namespace
}  // namespace reckoner::segment
