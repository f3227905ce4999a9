#pragma once

#include "accelerate/target.h"

namespace reckoner::accelerate {

struct Estimate {
    uint64_t rows = 0;
    uint64_t bytes = 0;
    /// Whether every piece was read, which makes `rows` exact.
    bool complete = true;
};

/// All the pieces if they are at hand; of remote ones, every so many.
Pieces sampleOf(const source::Table& table, const Pieces& all);

/// Runs the target's rows, so that any fault in the data shows, and sizes its snapshot by encoding some of
/// them. Of remote data it reads a sample of the pieces.
Estimate estimate(const Target& target, duck::Database& database, const fs::path& scratchFolder,
                  const std::stop_token& stop);

}  // namespace reckoner::accelerate
