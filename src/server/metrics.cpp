#include "server/metrics.h"

#include <unistd.h>

#include <fstream>

namespace reckoner::server {
namespace {

using Labels = decltype(query::Measurement::labels);

std::string sampleNumber(double value) {
    if (std::isinf(value)) {
        return value > 0 ? "+Inf" : "-Inf";
    }
    std::array<char, 400> digits;
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr};
}

void appendEscaped(std::string& out, std::string_view text, std::string_view special) {
    for (const char c : text) {
        out += special.contains(c) ? "\\" : "";
        out += c == '\n' ? 'n' : c;
    }
}

void appendFamily(std::string& out, std::string_view name, std::string_view help, std::string_view type) {
    out += std::format("# HELP reckoner_{} ", name);
    appendEscaped(out, help, "\\\n");
    out += std::format("\n# TYPE reckoner_{} {}\n", name, type);
}

void appendSample(std::string& out, std::string_view name, const Labels& labels, double value) {
    out.append("reckoner_").append(name);
    for (const auto& label : labels) {
        out += std::format("{}{}=\"", &label == labels.data() ? '{' : ',', label.first);
        appendEscaped(out, label.second, "\\\n\"");
        out += &label == &labels.back() ? "\"}" : "\"";
    }
    out += std::format(" {}\n", sampleNumber(value));
}

/// The format wants the samples of one name together, under one heading.
void appendMeasurements(std::string& out, std::vector<query::Measurement> all) {
    std::ranges::stable_sort(all, {}, &query::Measurement::name);
    std::string_view family;
    for (const query::Measurement& one : all) {
        if (std::exchange(family, one.name) != one.name) {
            appendFamily(out, one.name, one.help, one.name.ends_with("_total") ? "counter" : "gauge");
        }
        appendSample(out, one.name, one.labels, one.value);
    }
}

void addMemory(std::vector<query::Measurement>& all) {
    double mapped = 0;
    double resident = 0;
    double fileBacked = 0;
    if (std::ifstream("/proc/self/statm") >> mapped >> resident >> fileBacked) {
        const auto pageBytes = static_cast<double>(::sysconf(_SC_PAGESIZE));
        constexpr std::string_view help = "Memory in use: the process's own, and pages of mapped files.";
        all.push_back(
            {"resident_memory_bytes", help, {{"kind", "own"}}, (resident - fileBacked) * pageBytes});
        all.push_back({"resident_memory_bytes", help, {{"kind", "mapped"}}, fileBacked * pageBytes});
    }
}

}  // namespace

void Metrics::record(std::string_view route, const Response& response, double seconds) {
    const auto bucket = std::ranges::lower_bound(bucketEnds, seconds) - bucketEnds.begin();
    const std::scoped_lock lock(mutex_);
    RouteCounts& counts = byRoute_[route];
    ++counts.byStatus[response.status];
    ++counts.byDuration.at(static_cast<size_t>(bucket));
    counts.seconds += seconds;
    if (!response.servedBy.empty()) {
        ++byServedBy_[std::string(response.servedBy)];
    }
}

std::string Metrics::text(std::vector<query::Measurement> others) const {
    std::vector<query::Measurement> all = std::move(others);
    addMemory(all);
    all.push_back({"http_connections", "Open connections.", {}, static_cast<double>(openConnections)});

    std::string out;
    appendFamily(out, "http_request_duration_seconds", "From a request's first byte to its answer's last.",
                 "histogram");
    std::unique_lock lock(mutex_);
    for (const auto& [route, counts] : byRoute_) {
        appendDurations(out, route, counts);
        for (const auto& [status, count] : counts.byStatus) {
            all.push_back({"http_requests_total",
                           "Requests answered.",
                           {{"route", std::string(route)}, {"status", std::to_string(status)}},
                           static_cast<double>(count)});
        }
    }
    for (const auto& [servedBy, count] : byServedBy_) {
        all.push_back({"http_answers_total",
                       "Answers, by what served them.",
                       {{"served_by", servedBy}},
                       static_cast<double>(count)});
    }
    lock.unlock();
    appendMeasurements(out, std::move(all));
    return out;
}

void Metrics::appendDurations(std::string& out, std::string_view route, const RouteCounts& counts) {
    const Labels::value_type label("route", route);
    double total = 0;
    for (size_t i = 0; i < bucketEnds.size(); ++i) {
        total += static_cast<double>(counts.byDuration.at(i));
        appendSample(out, "http_request_duration_seconds_bucket",
                     {label, {"le", sampleNumber(bucketEnds.at(i))}}, total);
    }
    appendSample(out, "http_request_duration_seconds_sum", {label}, counts.seconds);
    appendSample(out, "http_request_duration_seconds_count", {label}, total);
}

}  // namespace reckoner::server
