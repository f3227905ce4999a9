#include "semantic/report_request.h"

#include "base/text.h"
#include "semantic/criteria.h"
#include "semantic/request_json.h"

namespace reckoner::semantic {
namespace {

constexpr uint64_t defaultPageSize = 50;
constexpr uint64_t largestPageSize = 10'000;
constexpr uint64_t lastPageNumber = uint64_t{1} << 53;
constexpr size_t mostOrderKeys = 32;

using FieldLists = std::initializer_list<std::span<const ReportField>>;

/// The field that a criterion or sort key names. `use` completes "cannot be used …".
const ReportField& namedField(const Json& reference, FieldLists allowed, std::string_view use) {
    const Json* writtenId = member(reference, "fieldId");
    if (writtenId == nullptr) {
        throw Error(Fault::InvalidRequest, "a fieldId is needed {}", use);
    }
    const std::string id = scalarText(*writtenId, "fieldId");
    const Json* writtenDataset = member(reference, "dataSetId");
    const auto dataSetId =
        writtenDataset == nullptr ? std::nullopt : std::optional(scalarText(*writtenDataset, "dataSetId"));

    const ReportField* found = nullptr;
    for (const ReportField& field : std::views::join(allowed)) {
        if (field.id != id || (dataSetId && field.dataSetId != dataSetId)) {
            continue;
        }
        if (found != nullptr && found->output != field.output) {
            throw Error(Fault::InvalidRequest, "several datasets have a field {}: add its dataSetId",
                        quote(id));
        }
        found = &field;
    }
    if (found != nullptr) {
        return *found;
    }
    std::vector<std::string> ids;
    for (const ReportField& field : std::views::join(allowed)) {
        ids.push_back(field.id);
    }
    if (std::ranges::contains(ids, id)) {
        throw Error(Fault::InvalidRequest, "the field {} is not in the dataset {}", quote(id),
                    quote(*dataSetId));
    }
    throw Error(Fault::InvalidRequest, "the field {} is unknown, or cannot be used {} in this report{}",
                quote(id), use, didYouMean(id, ids));
}

std::vector<SortKey> readOrder(const Report& report, std::span<const Json> keys) {
    if (keys.size() > mostOrderKeys) {
        throw Error(Fault::InvalidRequest, "orderBy may have at most {} keys", mostOrderKeys);
    }
    std::vector<SortKey> order;
    for (const Json& key : keys) {
        requireKeys(key, "an orderBy key", {"dataSetId", "fieldId", "descending"});
        order.push_back(
            {.column = namedField(key, {report.columns, report.criteriaFields}, "for sorting").output,
             .descending = flagAt(key, "descending", false)});
    }
    return order;
}

}  // namespace

ReportRequest readReportRequest(const Report& report, std::string_view body, Extent extent,
                                const TimeZone& zone) {
    const Json json = parseRequestJson(body);
    requireKeys(json, "the request",
                {"pageNumber", "maxItemCount", "criteria", "orderBy", "dataVersion", "accelerate"});
    const auto findField = [&](const Json& criterion) {
        const ReportField& field = namedField(criterion, {report.criteriaFields}, "for criteria");
        return CriterionField{.id = field.id, .column = field.output, .type = report.typeOf(field)};
    };
    ReportRequest request{.query = {.rows = report.rows,
                                    .filter = readCriteria(listAt(json, "criteria"), findField, zone),
                                    .order = readOrder(report, listAt(json, "orderBy"))},
                          .accelerate = flagAt(json, "accelerate", true)};
    request.query.columns.assign_range(std::views::transform(report.columns, &ReportField::output));
    if (const Json* version = member(json, "dataVersion")) {
        request.dataVersion = scalarText(*version, "dataVersion");
    }
    if (extent == Extent::OnePage) {
        const uint64_t size = countAt(json, "maxItemCount", defaultPageSize, largestPageSize);
        const UInt128 offset = UInt128{countAt(json, "pageNumber", 1, lastPageNumber) - 1} * size;
        request.query.limit = size;
        request.query.offset = static_cast<uint64_t>(std::min<UInt128>(offset, lastPageNumber));
    }
    return request;
}

plan::Query guardedQuery(const Report& report, const GuardContext& context) {
    plan::Query query{.rows = report.rows, .filter = resolveGuard(report.clockGuard, context)};
    if (context.principal.role != identity::Role::Admin) {
        query.filter.parts.push_back(resolveGuard(report.policy, context));
        for (const auto& [join, guard] : report.joinPolicies) {
            query.joinFilters[join] = resolveGuard(guard, context);
        }
    }
    return query;
}

}  // namespace reckoner::semantic
