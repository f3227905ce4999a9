#pragma once

#include "catalog/resources.h"
#include "semantic/guard.h"

namespace reckoner::semantic {

/// A column or criteria field, as the API names it.
struct ReportField {
    std::string id;
    /// Unset for a computed column, as is `dataSetId`.
    std::optional<std::string> codeName;
    std::string fieldName;
    std::string displayName;
    std::optional<std::string> dataSetId;
    size_t output = 0;
    /// Then the output is the mask.
    bool isMasked = false;
};

/// The field as an entry of `headers` or `criteriaFields`.
void appendHeader(std::string& out, const ReportField& field, Kind kind);
std::string headerJson(const ReportField& field, Kind kind);

/// The part of a report that its snapshot holds.
struct ReportWindow {
    catalog::Window span;
    /// The output that is the `from` dataset's time.
    size_t output = 0;
};

/// A plan::Screen, before it is resolved for a user.
struct ScreenGuard {
    std::vector<plan::Output> outputs;
    Guard guard;
};

class Sights;

/// A compiled report. Immutable, and shared by requests.
struct Report {
    std::string name;
    std::string label;
    std::shared_ptr<const plan::Rows> rows;
    std::vector<ReportField> columns;
    std::vector<ReportField> criteriaFields;
    /// The same two, as the API's JSON.
    std::string headersJson;
    std::string criteriaFieldsJson;

    /// The parts of `where` that read the clock. They bind everyone.
    Guard clockGuard;
    /// The report's policy, and those of datasets that are not left-joined. It does not bind admins.
    Guard policy;
    /// The policies of left-joined datasets, by the index of the join.
    std::map<size_t, Guard> joinPolicies;
    /// The same policies one by one, keyed as plan::Rows::screens. Empty unless an editor had a hand in it.
    std::map<std::string, ScreenGuard> screens;
    bool isByEditor = false;

    /// Null if it has no column rules.
    std::shared_ptr<Sights> sights;
    /// In a Sight: comes before the rows' own order, where that would tell of a column that the user may not
    /// see.
    std::vector<SortKey> blindOrder;

    bool accelerate = true;
    std::optional<ReportWindow> window;
    /// Whether its answers can change with the date, or from moment to moment, while the data stands.
    bool readsDate = false;
    bool readsTime = false;

    [[nodiscard]] const Type& typeOf(const ReportField& field) const {
        return rows->outputs[field.output].type;
    }
    /// The outputs that `clockGuard` and `policy` test.
    [[nodiscard]] std::vector<size_t> guardColumns() const;
    /// Fills `headersJson` and `criteriaFieldsJson`.
    void writeJson();
};

}  // namespace reckoner::semantic
