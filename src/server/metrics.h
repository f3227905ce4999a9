#pragma once

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "query/service.h"
#include "server/http.h"

namespace reckoner::server {

/// Counts what the server does. Thread-safe.
class Metrics {
public:
    std::atomic<size_t> openConnections = 0;

    /// `route` must be a constant, so that clients cannot multiply the series.
    void record(std::string_view route, const Response& response, double seconds);

    /// Prometheus's text format: these counts, the process's memory, and the other measurements.
    [[nodiscard]] std::string text(std::vector<query::Measurement> others) const;

private:
    static constexpr auto bucketEnds =
        std::to_array<double>({0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25,
                               0.5, 1, 2.5, 10, 60, HUGE_VAL});

    struct RouteCounts {
        std::map<int, uint64_t> byStatus;
        std::array<uint64_t, bucketEnds.size()> byDuration{};
        double seconds = 0;
    };

    static void appendDurations(std::string& out, std::string_view route, const RouteCounts& counts);

    mutable std::mutex mutex_;
    std::map<std::string_view, RouteCounts> byRoute_;
    std::map<std::string, uint64_t, std::less<>> byServedBy_;
};

}  // namespace reckoner::server
