#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace reckoner::cli {

// A line for standard output or standard error, with control characters made harmless.
void printResult(std::string_view line);
void printNote(std::string_view line);

/// "1 row", "2,000 rows".
std::string counted(uint64_t count, std::string_view noun);

/// A line on standard error that shows work going on. It appears only on a terminal, only once the work has
/// taken a moment, and is erased at the end. Thread-safe.
class ProgressBar {
public:
    explicit ProgressBar(std::string label);

    /// Without a share done, it shows only that work goes on.
    void update(std::optional<double> share, std::string detail);

private:
    void drawUntil(const std::stop_token& stop);

    std::string label_;
    std::mutex mutex_;
    std::optional<double> share_;
    std::string detail_;
    std::jthread thread_;
};

}  // namespace reckoner::cli
