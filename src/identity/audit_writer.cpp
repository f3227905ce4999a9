#include "identity/audit_writer.h"

#include "base/error.h"
#include "base/log.h"
#include "identity/audit_row.h"
#include "store/row_text.h"

namespace reckoner::identity {
namespace {

constexpr std::chrono::milliseconds gatheringTime(100);
constexpr std::chrono::seconds auditRetryTime(1);
/// Few enough that another writer waits only some milliseconds.
constexpr int64_t eventsPerTransaction = 4000;
/// Reached only if neither the database nor the disk takes events.
constexpr size_t mostQueuedAuditBytes = 256 << 20;

}  // namespace

AuditWriter::AuditWriter(store::Database& database, const Audit::Options& options)
    : database_(database),
      folder_(options.stateFolder / "audit"),
      keep_(options.keep),
      reserveBytes_(options.reserveBytes),
      thread_([this](const std::stop_token& stop) { keepWriting(stop); }) {}

AuditWriter::~AuditWriter() {
    thread_.request_stop();
    thread_.join();
    try {
        queueRefusalCount(true);
        writeQueued(!isFailing_);
    } catch (...) {
        logEvent(LogLevel::Warning, "audit_delayed", {{"message", currentError().what()}});
    }
    if (const size_t count = unwritten_.size() + queue_.size() + lost_; count > 0) {
        logEvent(LogLevel::Error, "audit_lost", {{"events", count}});
    }
}

void AuditWriter::add(AuditEvent event) {
    const int64_t time = nextAuditTime();
    const size_t bytes = sizeof(event) + event.subject.size() + event.user.size() + event.detail.size();
    const std::scoped_lock lock(queuing_);
    if (!ration_.admits(event)) {
        return;
    }
    if (queuedBytes_ > mostQueuedAuditBytes) {
        ++lost_;
        return;
    }
    queuedBytes_ += bytes;
    queue_.emplace_back(time, std::move(event));
    if (queue_.size() == 1) {
        queued_.notify_one();
    }
}

bool AuditWriter::hasRoom() const {
    return room_ != Room::None && queuedBytes_ < mostQueuedAuditBytes / 2;
}

void AuditWriter::measureRoom() {
    constexpr uint64_t reservesAtWarning = 10;
    std::error_code unknown;
    const uint64_t free = fs::space(folder_.parent_path(), unknown).available;
    const bool usesDisk = !unknown && (isFailing_ || !database_.isShared());
    const Room room = !usesDisk || free / reservesAtWarning >= reserveBytes_ ? Room::Ample
                      : free >= reserveBytes_                                ? Room::Low
                                                                             : Room::None;
    if (room_.exchange(room) == room) {
        return;
    }
    if (room == Room::Ample) {
        return logEvent(LogLevel::Info, "audit_has_room");
    }
    logEvent(room == Room::Low ? LogLevel::Warning : LogLevel::Error,
             room == Room::Low ? "audit_disk_low" : "audit_disk_full",
             {{"freeBytes", free}, {"reserveBytes", reserveBytes_}});
}

void AuditWriter::startUpkeep() {
    {
        const std::scoped_lock writing(writing_);
        measureRoom();
    }
    const std::scoped_lock lock(queuing_);
    doesUpkeep_ = true;
}

void AuditWriter::flush() {
    const std::scoped_lock lock(writing_);
    queueRefusalCount(true);
    writeQueued(true);
    while (deliverOneFile()) {
    }
}

void AuditWriter::keepWriting(const std::stop_token& stop) {
    std::unique_lock lock(queuing_);
    for (bool hasMore = false, hasFailed = false; true;) {
        if (!hasMore && !hasFailed) {
            queued_.wait_for(lock, stop, auditRetryTime, [&] { return !queue_.empty(); });
        }
        const auto pause = hasFailed ? auditRetryTime : (hasMore ? gatheringTime / 10 : gatheringTime);
        queued_.wait_for(lock, stop, pause, [] { return false; });
        if (stop.stop_requested()) {
            return;
        }
        if (doesUpkeep_ || hasMore || hasFailed || !queue_.empty()) {
            lock.unlock();
            {
                const std::scoped_lock writing(writing_);
                hasMore = work();
                hasFailed = isFailing_;
                measureRoom();
            }
            lock.lock();
        }
    }
}

bool AuditWriter::work() {
    try {
        queueRefusalCount(false);
        // During an outage, events reach the disk before each wait for the database.
        writeQueued(!isFailing_);
        const bool hasMore = deliverOneFile() || removeSomeOld();
        isFailing_ = false;
        return hasMore;
    } catch (...) {
        if (!std::exchange(isFailing_, true)) {
            logEvent(LogLevel::Warning, "audit_delayed", {{"message", currentError().what()}});
        }
        return false;
    }
}

void AuditWriter::queueRefusalCount(bool isUrgent) {
    const std::scoped_lock lock(queuing_);
    if (auto count = ration_.takeCount(isUrgent)) {
        queue_.emplace_back(nextAuditTime(), *std::move(count));
    }
}

void AuditWriter::takeQueued() {
    uint64_t lost = 0;
    {
        const std::scoped_lock lock(queuing_);
        taken_.swap(queue_);
        queuedBytes_ = 0;
        lost = std::exchange(lost_, 0);
    }
    if (lost > 0) {
        logEvent(LogLevel::Error, "audit_lost", {{"events", lost}});
        taken_.emplace_back(nextAuditTime(),
                            AuditEvent{.action = "audit-lost", .detail = jsonText({{"events", lost}})});
    }
    for (auto& [time, event] : taken_) {
        unwritten_.push_back(auditRow(time, std::move(event)));
    }
    taken_.clear();
}

void AuditWriter::writeQueued(bool triesDatabase) {
    const auto write = [&] {
        // A disk that is full must not keep events from a database that is back.
        try {
            triesDatabase ? deliver(unwritten_) : spool();
        } catch (...) {
            triesDatabase ? spool() : deliver(unwritten_);
            unwritten_.clear();
            throw;
        }
        unwritten_.clear();
    };
    if (!unwritten_.empty()) {
        write();
    }
    takeQueued();
    if (!unwritten_.empty()) {
        write();
    }
}

void AuditWriter::deliver(std::span<const store::Row> rows) {
    for (bool isFirst = true; const auto batch : rows | std::views::chunk(eventsPerTransaction)) {
        if (!std::exchange(isFirst, false)) {
            // A gap for SQLite's other writers.
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
        database_.append([&](store::Transaction& transaction) { transaction.merge(auditTable(), batch); });
    }
}

void AuditWriter::spool() {
    std::string lines;
    for (const store::Row& row : unwritten_) {
        lines += store::lineOf(row) + '\n';
    }
    fs::create_directories(folder_);
    writeFileAtomically(folder_ / (uniqueName() + ".jsonl"), lines, 0600);
}

bool AuditWriter::deliverOneFile() {
    std::error_code absent;
    const auto file =
        std::ranges::find_if(fs::directory_iterator(folder_, absent), fs::directory_iterator(),
                             [](const auto& entry) { return entry.path().extension() == ".jsonl"; });
    if (file == fs::directory_iterator()) {
        return false;
    }
    const std::string lines = readFileIfPresent(file->path()).value_or("");
    std::vector<store::Row> rows;
    bool isDamaged = false;
    for (const auto line : std::views::split(lines, '\n')) {
        if (auto row = store::rowOfLine(std::string_view(line), auditTable())) {
            rows.push_back(*std::move(row));
        } else {
            isDamaged |= !line.empty();
        }
    }
    deliver(rows);
    if (isDamaged) {
        logEvent(LogLevel::Error, "audit_file_damaged", {{"file", file->path().native() + ".damaged"}});
        fs::rename(file->path(), file->path().native() + ".damaged");
    } else {
        fs::remove(file->path());
    }
    return true;
}

bool AuditWriter::removeSomeOld() {
    if (keep_.count() == 0 || Clock::now() < nextRemoval_) {
        return false;
    }
    const int64_t now = microsecondsNow();
    const int64_t oldest = now - (std::min(keep_.count(), now / 1000) * 1000);
    std::vector<store::Row> old;
    database_.read([&](store::Transaction& transaction) {
        old = transaction.query(
            "SELECT happened FROM reckoner_audit WHERE happened < ? ORDER BY happened LIMIT ?",
            {oldest, eventsPerTransaction});
    });
    if (!old.empty()) {
        database_.append([&](store::Transaction& transaction) {
            transaction.execute("DELETE FROM reckoner_audit WHERE happened <= ?", old.back().values);
        });
    }
    if (std::ssize(old) < eventsPerTransaction) {
        nextRemoval_ = Clock::now() + std::chrono::minutes(1);
    }
    return std::ssize(old) == eventsPerTransaction;
}

}  // namespace reckoner::identity
