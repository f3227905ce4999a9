#pragma once

#include "semantic/report.h"

namespace reckoner::semantic {

enum class Extent { OnePage, AllRows };

struct ReportRequest {
    /// With the request's criteria and order, but no policy yet.
    plan::Query query;
    std::optional<std::string> dataVersion;
    bool accelerate = true;
};

/// Throws Fault::InvalidRequest.
ReportRequest readReportRequest(const Report& report, std::string_view body, Extent extent,
                                const TimeZone& zone);

/// A query on the report's rows that lets through only what this user may see now.
plan::Query guardedQuery(const Report& report, const GuardContext& context);

}  // namespace reckoner::semantic
