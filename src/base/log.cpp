#include "base/log.h"

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

#include "base/time.h"

namespace reckoner {
namespace {

/// Collects lines, and writes them a few times a second, so a request pays for no system call.
class LogQueue {
public:
    void start() {
        writer_ = std::jthread([this](const std::stop_token& stop) { writeUntil(stop); });
    }

    void stop() { writer_ = {}; }

    void add(std::string_view line) {
        constexpr size_t mostQueuedBytes = 16 << 20;
        const std::scoped_lock lock(mutex_);
        if (queued_.size() < mostQueuedBytes) {
            queued_ += line;
        } else {
            ++dropped_;
        }
    }

private:
    void writeUntil(const std::stop_token& stop) {
        std::condition_variable_any stopped;
        std::string lines;
        for (bool last = false; !last;) {
            std::unique_lock lock(mutex_);
            stopped.wait_for(lock, stop, std::chrono::milliseconds(50), [] { return false; });
            last = stop.stop_requested();
            lines.swap(queued_);
            const size_t dropped = std::exchange(dropped_, 0);
            lock.unlock();
            std::fwrite(lines.data(), 1, lines.size(), stderr);
            lines.clear();
            if (dropped > 0) {
                logEvent(LogLevel::Warning, "log_lines_dropped", {{"count", dropped}});
            }
        }
    }

    std::mutex mutex_;
    std::string queued_;
    size_t dropped_ = 0;
    std::jthread writer_;
};

constexpr int loggingOff = 3;
std::atomic<int> leastLogged = loggingOff;
LogQueue logQueue;

}  // namespace

void startLogging(LogLevel least) {
    logQueue.start();
    leastLogged = std::to_underlying(least);
}

void stopLogging() {
    leastLogged = loggingOff;
    logQueue.stop();
}

void logEvent(LogLevel level, std::string_view event, LogFields fields) {
    if (std::to_underlying(level) < leastLogged) {
        return;
    }
    constexpr auto levelNames = std::to_array<std::string_view>({"info", "warning", "error"});
    std::string line =
        std::format(R"({{"time":"{}","level":"{}","event":"{}")", utcText(std::chrono::system_clock::now()),
                    levelNames.at(static_cast<size_t>(level)), event);
    for (const auto& [name, value] : fields) {
        line += ",\"";
        line += name;
        line += "\":";
        line += jsonText(value);
    }
    line += "}\n";
    logQueue.add(line);
}

}  // namespace reckoner
