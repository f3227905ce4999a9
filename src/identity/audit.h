#pragma once

#include <memory>
#include <string>

#include "base/json.h"
#include "base/time.h"
#include "identity/principal.h"
#include "store/database.h"

namespace reckoner::identity {

/// Who did what. It holds no secret.
struct AuditEvent {
    /// Such as "sign-in", "publish", "query" or "export".
    std::string action;
    /// Such as "report ledger".
    std::string subject;
    /// "ok", or an error's code.
    std::string outcome = "ok";
    /// JSON text, or empty.
    std::string detail;
    // `by` fills these.
    std::string user;
    std::string actor;
    /// The client's.
    std::string address;

    AuditEvent&& by(const Principal& principal) && {
        user = principal.name;
        actor = principal.actor;
        return std::move(*this);
    }
};

class AuditWriter;

/// The audit log, in the catalog. Thread-safe.
class Audit {
public:
    struct Options {
        /// Where events wait while the database is down.
        fs::path stateFolder;
        /// Older events are removed. Zero keeps them all.
        std::chrono::milliseconds keep{};
        /// Of the times in listings and their requests.
        TimeZone timeZone;
        /// Of the disk of `stateFolder`: what readings of data may not use up.
        uint64_t reserveBytes = 0;
    };

    Audit(store::Database& database, const Options& options);
    /// Writes what is queued.
    ~Audit();

    /// From now on, it removes old events and delivers those that wait on disk even while none is recorded.
    void startUpkeep();

    /// False while events could soon not be kept.
    [[nodiscard]] bool hasRoom() const;
    /// Call it before data is read for someone. Without room, it throws Fault::Unavailable for all but
    /// admins.
    void requireRoomFor(const Principal& principal) const;

    /// Only queues it. Any bytes will do for its text, and what is very long is cut.
    void record(AuditEvent event);
    /// For a change to the catalog: the event stands or falls with it.
    static void recordIn(store::Transaction& transaction, const AuditEvent& event);

    /// Writes all events that wait, in memory and on disk, or throws.
    void flush();
    /// The body of `GET /audit`, for its parameters. It has every event recorded here before the call.
    Json listing(const Json& request);

private:
    store::Database& database_;
    TimeZone timeZone_;
    std::unique_ptr<AuditWriter> writer_;
};

}  // namespace reckoner::identity
