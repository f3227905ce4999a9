#pragma once

#include <expected>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "base/error.h"
#include "format/writer.h"
#include "identity/principal.h"

namespace reckoner::query {

/// One request for a report.
struct Call {
    std::shared_ptr<const identity::Principal> principal;
    std::string report;
    /// The request's JSON. Blank means `{}`.
    std::string body;
    bool useCache = true;
    /// Ends the work with Fault::Cancelled.
    std::stop_token stop;
};

struct Answer {
    /// "snapshot", "engine" or "cache".
    std::string_view servedBy;
    uint64_t rows = 0;
    /// The response body, for a page or a listing.
    std::string json;
    /// Of written rows: how many matched, on all pages.
    uint64_t totalRows = 0;
};

using Completion = std::move_only_function<void(std::expected<Answer, Error>)>;

/// A number for monitoring.
struct Measurement {
    /// Without the `reckoner_` prefix. One that ends in `_total` only ever grows.
    std::string_view name;
    std::string_view help;
    std::vector<std::pair<std::string_view, std::string>> labels;
    double value = 0;
};

/// The one entry point for questions, so access rules, limits and caching apply to all of them.
/// Thread-safe, and no method blocks. A completion is called exactly once, on any thread, perhaps before
/// the method returns. A full queue completes at once with Fault::Overloaded.
class Service {
public:
    virtual ~Service() = default;

    virtual void page(Call call, Completion done) = 0;

    /// Streams every matching row. `sink` is called on a thread that may block, and not before the request
    /// has been found valid.
    virtual void exportRows(Call call, format::Format format, format::ByteSink sink, Completion done) = 0;

    /// The reports, with their labels, headers and criteria fields. Only `principal` is read.
    virtual void listReports(Call call, Completion done) = 0;

    [[nodiscard]] virtual std::vector<Measurement> measurements() const = 0;
};

}  // namespace reckoner::query
