#pragma once

#include "duck/database.h"
#include "segment/schema.h"
#include "worker/process.h"

namespace reckoner::accelerate {

constexpr std::string_view buildJobKind = "build";

/// What a worker needs to build some parts.
struct BuildJob {
    std::string folder;
    std::string spillFolder;
    uint64_t memoryBytes = 0;
    std::string timeZone;
    /// The only files that its SQL may read.
    std::vector<std::string> files;
    /// Statements that must succeed first.
    std::vector<std::string> checks;
    segment::Schema schema;
    /// As in Manifest. Empty to start new ones.
    std::vector<std::string> dictionaries;
    std::vector<duck::Statement> parts;
};

Json jobDocument(const BuildJob& job);

/// Runs in the worker. Sends `{"rows"}` as it reads them, `{"part", "segments"}` for each part that it has
/// written, and at last `{"dictionaries"}`.
void runBuildJob(const Json& document, const worker::MessageSink& send);

}  // namespace reckoner::accelerate
