#include "semantic/report_request.h"

#include "base/text.h"
#include "semantic/request_json.h"
#include "semantic/request_options.h"

namespace reckoner::semantic {
namespace {

constexpr uint64_t defaultPageSize = 50;
constexpr uint64_t largestPageSize = 10'000;
constexpr uint64_t lastPageNumber = uint64_t{1} << 53;

using FieldLists = std::initializer_list<std::span<const ReportField>>;

/// The field that a criterion or sort key names. `use` completes "cannot be used …".
const ReportField& namedField(const Json& reference, FieldLists allowed, std::string_view use) {
    const std::string id = fieldIdOf(reference);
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
    throw Error(Fault::InvalidRequest, "the field {} is unknown, or cannot be used {} here{}", quote(id), use,
                didYouMean(id, ids));
}

}  // namespace

PageRange readPageRange(const Json& request) {
    const uint64_t size = countAt(request, "maxItemCount", defaultPageSize, largestPageSize);
    const UInt128 offset = UInt128{countAt(request, "pageNumber", 1, lastPageNumber) - 1} * size;
    return {.offset = static_cast<uint64_t>(std::min<UInt128>(offset, lastPageNumber)), .size = size};
}

const ReportField& listedField(const Report& report, const Json& request) {
    return namedField(request, {report.criteriaFields}, "for criteria");
}

plan::Query readReportRequest(const Report& report, const Json& request, Extent extent,
                              const CriteriaContext& context) {
    const auto findField = [&](const Json& criterion) {
        const ReportField& field = namedField(criterion, {report.criteriaFields}, "for criteria");
        return CriterionField{.id = field.id, .column = field.output, .type = report.typeOf(field)};
    };
    const auto findColumn = [&](const Json& key) {
        const ReportField& field = namedField(key, {report.columns, report.criteriaFields}, "for sorting");
        return field.isMasked
                   ? throw Error(Fault::InvalidRequest,
                                 "the field {} is masked, so it cannot be used for sorting", quote(field.id))
                   : field.output;
    };
    plan::Query query{.rows = report.rows,
                      .filter = readCriteria(criteriaOf(request), findField, context),
                      .order = readOrder(request, findColumn)};
    for (const SortKey& key : report.blindOrder) {
        if (!std::ranges::contains(query.order, key.column, &SortKey::column)) {
            query.order.push_back(key);
        }
    }
    query.columns.assign_range(std::views::transform(report.columns, &ReportField::output));
    if (extent == Extent::OnePage) {
        const PageRange page = readPageRange(request);
        query.limit = page.size;
        query.offset = page.offset;
    }
    return query;
}

plan::Query guardedQuery(const Report& report, const GuardContext& context, const plan::Filter* policy) {
    plan::Query query{.rows = report.rows, .filter = resolveGuard(report.clockGuard, context)};
    if (context.principal.role != identity::Role::Admin) {
        query.filter.parts.push_back(policy != nullptr ? *policy : resolveGuard(report.policy, context));
        for (const auto& [join, guard] : report.joinPolicies) {
            query.joinFilters[join] = resolveGuard(guard, context);
        }
    }
    return query;
}

std::shared_ptr<const plan::Rows> screenedRows(const Report& report, const GuardContext& context) {
    if (report.screens.empty() || context.principal.role == identity::Role::Admin) {
        return report.rows;
    }
    auto rows = std::make_shared<plan::Rows>(*report.rows);
    for (const auto& [alias, screen] : report.screens) {
        rows->screens[alias] = {.outputs = screen.outputs, .filter = resolveGuard(screen.guard, context)};
    }
    return rows;
}

}  // namespace reckoner::semantic
