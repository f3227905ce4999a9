#include "query/query_log.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/log.h"
#include "base/server_name.h"
#include "query/query_log_demands.h"
#include "query/query_log_entries.h"
#include "query/query_log_files.h"

namespace reckoner::query {
namespace {

/// Each start reads all of the sample, which takes about 10 ms at this size.
uint64_t demandSampleBytes(uint64_t diskBytes) {
    return std::min<uint64_t>(diskBytes / 4, 500'000);
}

}  // namespace

class QueryLog::Work {
public:
    explicit Work(Options options)
        : options_(std::move(options)),
          demands_(options_.folder / "demands.jsonl", demandSampleBytes(options_.diskBytes)),
          slow_(options_.folder, "slow", options_.diskBytes / 4),
          all_(options_.folder, "requests",
               options_.diskBytes - options_.diskBytes / 4 - demandSampleBytes(options_.diskBytes)),
          thread_([this](const std::stop_token& stop) { flushUntil(stop); }) {}

    void add(LogEntry&& entry) {
        constexpr size_t mostQueuedBytes = 128 << 20;
        const std::scoped_lock lock(queueing_);
        if (queuedBytes_ < mostQueuedBytes) {
            queuedBytes_ += sizeof(entry) + entry.name.size() + entry.request.size();
            queued_.push_back(std::move(entry));
        } else {
            ++dropped_;
        }
    }

    void follow(std::function<void(const LogEntry&)> listener) {
        const std::scoped_lock lock(flushing_);
        listener_ = std::move(listener);
        if (listener_ && options_.diskBytes > 0) {
            attempt([&] { tell(demands_.read()); });
        }
    }

    std::string listing(std::string_view request) {
        const LogSelection selection = LogSelection::read(request);
        flush();
        std::list<MappedFile> files;
        if (options_.diskBytes > 0) {
            const FileLock lock = lockLogFolder(options_.folder);
            files = (selection.slowOnly ? slow_ : all_).open();
        }
        return selection.listing(files);
    }

private:
    /// Looking at intervals spares `add` the system call that would wake a thread.
    void flushUntil(const std::stop_token& stop) {
        if (options_.diskBytes == 0) {
            const std::scoped_lock lock(flushing_);
            attempt([&] { trim(); });
        }
        std::condition_variable_any stopped;
        std::mutex sleeping;
        std::unique_lock lock(sleeping);
        for (bool last = false; !last;) {
            stopped.wait_for(lock, stop, std::chrono::milliseconds(50), [] { return false; });
            last = stop.stop_requested();
            flush();
        }
    }

    void trim() const {
        if (fs::exists(options_.folder)) {
            const FileLock lock = lockLogFolder(options_.folder);
            all_.trim();
            slow_.trim();
            demands_.trim();
        }
    }

    void flush() {
        const std::scoped_lock lock(flushing_);
        if (const size_t dropped = takeQueued(); dropped > 0) {
            logEvent(LogLevel::Warning, "query_log_entries_dropped", {{"count", dropped}});
        }
        if (options_.onEntry) {
            attempt([&] { std::ranges::for_each(taken_, std::cref(options_.onEntry)); });
        }
        if (listener_) {
            attempt([&] { tell(taken_); });
        }
        if (!taken_.empty() && options_.diskBytes > 0) {
            attempt([&] { store(taken_); });
        }
        taken_.clear();
    }

    /// Returns how many did not fit in the queue. Swapping hands `add` a vector that has its memory already.
    size_t takeQueued() {
        const std::scoped_lock lock(queueing_);
        taken_.swap(queued_);
        queuedBytes_ = 0;
        return std::exchange(dropped_, 0);
    }

    void tell(std::span<const LogEntry> entries) const {
        for (const LogEntry& entry : entries) {
            if (!entry.demands.empty()) {
                listener_(entry);
            }
        }
    }

    void store(std::span<const LogEntry> entries) {
        std::string lines;
        std::string slowLines;
        for (const LogEntry& entry : entries) {
            const bool isSlow = entry.elapsed >= options_.slow;
            const size_t start = lines.size();
            appendEntryLine(lines, entry, server_, isSlow);
            if (isSlow) {
                slowLines.append(lines, start);
            }
        }
        // Not sooner: a command that finds the settings faulty has only a default for the size.
        if (!std::exchange(hasStored_, true)) {
            trim();
        }
        const FileLock lock = lockLogFolder(options_.folder);
        slow_.append(slowLines);
        all_.append(lines);
        demands_.append(entries);
    }

    /// Warns of a failure, at most once a minute.
    void attempt(const std::function<void()>& step) {
        try {
            step();
        } catch (const std::exception&) {
            if (const auto now = std::chrono::steady_clock::now(); now >= nextWarning_) {
                nextWarning_ = now + std::chrono::minutes(1);
                logEvent(LogLevel::Warning, "query_log_failed", {{"error", currentError().what()}});
            }
        }
    }

    std::mutex queueing_;
    size_t queuedBytes_ = 0;
    std::vector<LogEntry> queued_;
    size_t dropped_ = 0;

    const Options options_;
    const std::string server_ = serverName();

    std::mutex flushing_;
    std::vector<LogEntry> taken_;
    std::function<void(const LogEntry&)> listener_;
    std::chrono::steady_clock::time_point nextWarning_;
    bool hasStored_ = false;
    DemandSample demands_;
    const Journal slow_;
    const Journal all_;

    std::jthread thread_;
};

QueryLog::QueryLog(Options options) : work_(std::make_unique<Work>(std::move(options))) {}

QueryLog::~QueryLog() = default;

void QueryLog::add(LogEntry entry) {
    work_->add(std::move(entry));
}

void QueryLog::follow(std::function<void(const LogEntry&)> listener) {
    work_->follow(std::move(listener));
}

std::string QueryLog::listing(std::string_view request) {
    return work_->listing(request);
}

}  // namespace reckoner::query
