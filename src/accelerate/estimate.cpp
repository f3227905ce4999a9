#include "accelerate/estimate.h"

#include "segment/writer.h"

namespace reckoner::accelerate {
namespace {

uint64_t scaled(uint64_t amount, uint64_t whole, uint64_t part) {
    return part == 0 ? amount : static_cast<uint64_t>(UInt128{amount} * whole / part);
}

}  // namespace

Pieces sampleOf(const source::Table& table, const Pieces& all) {
    constexpr uint64_t mostFetchedBytes = 256'000'000;
    const uint64_t step =
        isAtHand(table) ? 1 : 1 + (bytesOf(table, all) / std::min(mostFetchedBytes, table.bytesPerFetch()));
    return std::views::stride(all, static_cast<ptrdiff_t>(step)) | std::ranges::to<std::vector>();
}

Estimate estimate(const Target& target, duck::Database& database, const fs::path& scratchFolder,
                  const std::stop_token& stop) {
    constexpr uint64_t encodedRows = 400'000;
    const Inputs& inputs = *target.inputs;
    const segment::Schema& schema = inputs.schema();
    const Pieces all = target.pieces();
    const Pieces sample = sampleOf(inputs.from(), all);
    const auto leases = inputs.fetch(sample, stop);

    const ScratchFolder scratch(scratchFolder);
    std::vector<segment::SharedDictionary> dictionaries(schema.columns.size());
    segment::Writer writer(schema, dictionaries, scratch.path(), database.options().memoryBytes / 8);
    uint64_t rows = 0;
    uint64_t encoded = 0;
    const auto take = [&](const Batch& batch) {
        rows += batch.rows;
        if (encoded < encodedRows) {
            writer.append(batch);
            encoded = rows;
        }
    };
    database.connect(stop).query(target.rowsSql(sample), take);

    uint64_t segmentBytes = 0;
    for (const std::string& name : writer.finish()) {
        segmentBytes += fs::file_size(scratch.path() / name);
    }
    Estimate found{.rows = scaled(rows, rowsIn(inputs.from(), all), rowsIn(inputs.from(), sample)),
                   .complete = sample == all};
    found.bytes = scaled(segmentBytes, found.rows, encoded);
    for (size_t column = 0; column < dictionaries.size(); ++column) {
        const fs::path path = scratch.path() / std::to_string(column);
        dictionaries[column].write(path, schema.columns[column].isSearchable());
        found.bytes += fs::file_size(path);
    }
    return found;
}

}  // namespace reckoner::accelerate
