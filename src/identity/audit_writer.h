#pragma once

#include <atomic>
#include <condition_variable>

#include "identity/audit.h"
#include "identity/refusal_ration.h"

namespace reckoner::identity {

/// Takes queued events to the database in batches, by way of files while it is down. Writing an event again
/// changes nothing, so whatever is in doubt is simply repeated. Thread-safe.
class AuditWriter {
public:
    AuditWriter(store::Database& database, const Audit::Options& options);
    AuditWriter(const AuditWriter&) = delete;
    AuditWriter& operator=(const AuditWriter&) = delete;
    ~AuditWriter();

    void add(AuditEvent event);
    void startUpkeep();
    [[nodiscard]] bool hasRoom() const;
    /// Writes all that waits, in memory and on disk, or throws.
    void flush();

private:
    using Clock = std::chrono::steady_clock;
    using Queue = std::vector<std::pair<int64_t, AuditEvent>>;

    void keepWriting(const std::stop_token& stop);
    /// Does one round, logging its failure, and tells whether work is left.
    bool work();
    void writeQueued(bool triesDatabase);
    void queueRefusalCount(bool isUrgent);
    void takeQueued();
    void deliver(std::span<const store::Row> rows);
    void spool();
    bool deliverOneFile();
    bool removeSomeOld();
    void measureRoom();

    store::Database& database_;
    const fs::path folder_;
    const std::chrono::milliseconds keep_;
    const uint64_t reserveBytes_;

    enum class Room { Ample, Low, None };
    std::atomic<Room> room_ = Room::Ample;

    /// Guards the queue, and is never held for long.
    std::mutex queuing_;
    std::condition_variable_any queued_;
    Queue queue_;
    std::atomic<size_t> queuedBytes_ = 0;
    uint64_t lost_ = 0;
    RefusalRation ration_;
    bool doesUpkeep_ = false;

    /// Guards the rest.
    std::mutex writing_;
    Queue taken_;
    std::vector<store::Row> unwritten_;
    bool isFailing_ = false;
    Clock::time_point nextRemoval_;

    std::jthread thread_;
};

}  // namespace reckoner::identity
