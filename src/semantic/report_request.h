#pragma once

#include "plan/query.h"
#include "semantic/criteria.h"
#include "semantic/guard.h"
#include "semantic/report.h"

namespace reckoner::semantic {

struct PageRange {
    uint64_t offset = 0;
    uint64_t size = 0;
};

/// Reads `pageNumber` and `maxItemCount`.
PageRange readPageRange(const Json& request);

/// The criteria field that a request for its values names.
const ReportField& listedField(const Report& report, const Json& request);

enum class Extent { OnePage, AllRows };

/// A request's criteria, order and page, with no policy yet. The caller has checked its keys. Throws
/// Fault::InvalidRequest.
plan::Query readReportRequest(const Report& report, const Json& request, Extent extent,
                              const CriteriaContext& context);

/// A query on the report's rows that lets through only what this user may see now. `policy` is
/// Report::policy as resolved for the user, if that is at hand.
plan::Query guardedQuery(const Report& report, const GuardContext& context,
                         const plan::Filter* policy = nullptr);

/// The rows as the engine is to compute them for this user: an editor's expressions meet no hidden row.
std::shared_ptr<const plan::Rows> screenedRows(const Report& report, const GuardContext& context);

}  // namespace reckoner::semantic
