#pragma once

#include "base/calendar.h"
#include "semantic/output_list.h"
#include "semantic/report.h"

namespace reckoner::semantic {

/// What reports and models are compiled against.
struct CompileContext {
    const Datasets& datasets;
    Binder& binder;
    Calendar calendar;
    /// In days since 1970.
    int64_t today = 0;
};

/// A dataset's own policy, on the scan that has this alias.
plan::Expr bindDatasetPolicy(Binder& binder, const Dataset& dataset, const std::string& alias);

/// Assembles a Report from the keys that reports and models share. It starts with their scans and joins.
class ReportBuilder {
public:
    ReportBuilder(const catalog::Resource& resource, const CompileContext& context,
                  catalog::Diagnostics& diagnostics);
    ReportBuilder(const ReportBuilder&) = delete;
    ReportBuilder& operator=(const ReportBuilder&) = delete;

    [[nodiscard]] const Scope& scope() const { return scope_; }
    [[nodiscard]] plan::Rows& rows() { return rows_; }
    [[nodiscard]] OutputList& outputs() { return outputs_; }
    [[nodiscard]] Report& report() { return report_; }
    /// Null if it is broken.
    [[nodiscard]] const Dataset* fromDataset() const { return scope_.datasets.front().dataset; }

    /// Notes the step's fault, if it has one, and gives whether it worked.
    bool attempt(const catalog::Location& at, const std::function<void()>& step);
    /// Whether what has been bound so far must give null where it fails: see semantic/quiet_failure.h.
    [[nodiscard]] bool failsQuietly() const;
    /// For an expression of the resource's own that is computed on every row: see semantic/bounded_cost.h.
    void noteComputed(const catalog::Location& at, const plan::Expr& expression) {
        rowWork_.emplace_back(at, expression);
    }
    /// Every expression that can change an answer must pass through here.
    plan::Expr noteClock(plan::Expr expression);

    ReportField describe(const ScopedField& scoped);
    ReportField describeFromField(size_t index);
    /// A computed column's name, a field, or a field's id.
    ReportField refer(const std::string& reference);
    ReportField resolve(const catalog::ColumnSpec& column) {
        return column.sql ? compute(column) : refer(column.name.value);
    }
    /// Appends what `resolve` gives for each, under its label.
    void addFields(std::span<const catalog::ColumnSpec> specs, std::vector<ReportField>& fields,
                   const std::function<ReportField(const catalog::ColumnSpec&)>& resolve);
    /// A plain field takes its own name instead.
    void nameNewOutputs(const std::string& name) { nameUnnamed(rows_.outputs, name); }

    void addWhere();
    void addOrderKey(SortKey key);
    /// Makes the order total, with the key of `from` and then the columns.
    void completeOrder();
    void addPolicies();

    /// Null if any step has failed.
    std::shared_ptr<const Report> finish();

private:
    plan::Scan addScan(const catalog::ScanSpec& scan);
    void addScans();
    ReportField compute(const catalog::ColumnSpec& column);
    void addWindow();
    /// What a column rule names: a computed column, a column or dimension by its id, or any field.
    plan::Expr columnNamed(const std::string& reference);
    /// Empty if none are known to.
    std::vector<size_t> outputsThatTellRowsApart();
    void addColumnRules();
    void keepEditorsFromHiddenRows();
    void requireBoundedBuild();
    void nameUnnamed(std::span<plan::Output> outputs, const std::string& name) const;

    const catalog::Resource& resource_;
    const catalog::RowsSpec& spec_;
    const Datasets& datasets_;
    Binder& binder_;
    size_t editorsCallsBefore_ = binder_.editorsCalls();
    int64_t today_;
    catalog::Diagnostics& diagnostics_;

    Scope scope_;
    /// By lower-case name; one that is broken is unset.
    std::map<std::string, std::optional<ReportField>> computed_;
    /// The conditions of the joins and of `where`.
    std::vector<plan::Expr> choices_;
    std::vector<std::pair<catalog::Location, plan::Expr>> rowWork_;
    /// Keyed as plan::Rows::screens.
    std::map<std::string, plan::Expr> policies_;
    plan::Rows rows_;
    OutputList outputs_;
    Report report_;
    bool whole_ = true;
};

}  // namespace reckoner::semantic
