#include "identity/audit.h"

#include "base/error.h"
#include "identity/audit_row.h"
#include "identity/audit_search.h"
#include "identity/audit_writer.h"

namespace reckoner::identity {

Audit::Audit(store::Database& database, const Options& options)
    : database_(database),
      timeZone_(options.timeZone),
      writer_(std::make_unique<AuditWriter>(database, options)) {}

Audit::~Audit() = default;

void Audit::startUpkeep() {
    writer_->startUpkeep();
}

bool Audit::hasRoom() const {
    return writer_->hasRoom();
}

void Audit::requireRoomFor(const Principal& principal) const {
    if (principal.role != Role::Admin && !hasRoom()) {
        throw Error(Fault::Unavailable,
                    "the audit log has no room, so no data can be read until an admin frees some disk space");
    }
}

void Audit::record(AuditEvent event) {
    writer_->add(std::move(event));
}

void Audit::recordIn(store::Transaction& transaction, const AuditEvent& event) {
    transaction.merge(auditTable(), std::array{auditRow(nextAuditTime(), event)});
}

void Audit::flush() {
    writer_->flush();
}

Json Audit::listing(const Json& request) {
    const AuditSearch search(request, timeZone_);
    flush();
    Json page;
    database_.read([&](store::Transaction& transaction) { page = search.page(transaction); });
    return page;
}

}  // namespace reckoner::identity
