#include "semantic/report_builder.h"

#include "base/text.h"
#include "semantic/bounded_cost.h"
#include "semantic/from_bounds.h"
#include "semantic/guard_compiler.h"
#include "semantic/join_keys.h"
#include "semantic/quiet_failure.h"
#include "semantic/sight.h"

namespace reckoner::semantic {
namespace {

using catalog::Text;
using plan::Expr;

bool sameField(const ReportField& left, const ReportField& right) {
    return left.id == right.id && left.dataSetId == right.dataSetId;
}

}  // namespace

Expr bindDatasetPolicy(Binder& binder, const Dataset& dataset, const std::string& alias) {
    const Scope own{.datasets = {{.qualifier = dataset.name, .alias = alias, .dataset = &dataset}},
                    .seesUser = true};
    return binder.bindCondition(dataset.rowPolicy->value, own);
}

ReportBuilder::ReportBuilder(const catalog::Resource& resource, const CompileContext& context,
                             catalog::Diagnostics& diagnostics)
    : resource_(resource),
      spec_(*resource.rows()),
      datasets_(context.datasets),
      binder_(context.binder),
      today_(context.today),
      diagnostics_(diagnostics),
      outputs_(rows_.outputs, binder_, today_) {
    addScans();
}

bool ReportBuilder::attempt(const catalog::Location& at, const std::function<void()>& step) {
    const bool done = catalog::attempt(diagnostics_, at, step);
    whole_ &= done;
    return done;
}

bool ReportBuilder::failsQuietly() const {
    const auto hidesSomething = [](const ScopedDataset& scoped) {
        return scoped.dataset != nullptr && (scoped.dataset->rowPolicy || scoped.dataset->access.hasRules());
    };
    return (resource_.isByEditor || binder_.editorsCalls() != editorsCallsBefore_) &&
           (resource_.isProtected() || std::ranges::any_of(scope_.datasets, hidesSomething));
}

Expr ReportBuilder::noteClock(Expr expression) {
    report_.readsDate |= plan::mentions<plan::Clock>(expression);
    report_.readsTime |=
        plan::anyNode(expression, [](const plan::Expression& node) { return node.is(plan::Clock::Now); });
    return expression;
}

plan::Scan ReportBuilder::addScan(const catalog::ScanSpec& scan) {
    const std::string& alias = scan.alias.value;
    const bool taken = std::ranges::any_of(
        scope_.datasets, [&](const auto& other) { return equalIgnoringAsciiCase(other.alias, alias); });
    ScopedDataset& scoped = scope_.datasets.emplace_back(alias, alias);
    attempt(scan.dataset.at, [&] {
        const auto found = datasets_.find(scan.dataset.value);
        if (found == datasets_.end() && !scan.dataset.value.empty()) {
            throw Error(
                Fault::InvalidProject, "unknown dataset {}{}", quote(scan.dataset.value),
                didYouMean(scan.dataset.value, std::views::keys(datasets_) | std::ranges::to<std::vector>()));
        }
        if (found == datasets_.end() || !found->second) {
            throw catalog::AlreadyReported();
        }
        if (taken || alias.empty() || equalIgnoringAsciiCase(alias, "user")) {
            throw Error(Fault::InvalidProject, "the name {} is taken: give this dataset another with `as`",
                        quote(alias));
        }
        scoped.dataset = &*found->second;
    });
    return {.dataset = scan.dataset.value, .alias = alias};
}

void ReportBuilder::addScans() {
    rows_.from = addScan(spec_.from);
    for (const catalog::JoinSpec& join : spec_.joins) {
        plan::Join& joined = rows_.joins.emplace_back(addScan(join.scan), join.keepsUnmatched);
        attempt(join.condition.at, [&] {
            joined.condition =
                outputs_.withTodayFixed(noteClock(binder_.bindCondition(join.condition.value, scope_)));
            noteComputed(join.condition.at, joined.condition);
            choices_.append_range(plan::conjunctsOf(joined.condition));
            joined.isToOne = joinsOnKey(joined.condition, scope_.datasets.back(), binder_);
        });
    }
}

ReportField ReportBuilder::describe(const ScopedField& scoped) {
    const Field& field = *scoped.field;
    // A dataset that is joined twice has its declared ids where it is first joined.
    const bool first =
        &*std::ranges::find(scope_.datasets, scoped.from->dataset, &ScopedDataset::dataset) == scoped.from;
    return {.id = field.id && first ? *field.id : scoped.from->alias + '.' + field.name,
            .codeName = field.column.name,
            .fieldName = field.name,
            .displayName = field.label,
            .dataSetId = scoped.from->dataset->id,
            .output = outputs_.add(scoped.expression())};
}

ReportField ReportBuilder::describeFromField(size_t index) {
    return describe({.from = scope_.datasets.data(), .field = &fromDataset()->fields[index]});
}

ReportField ReportBuilder::compute(const catalog::ColumnSpec& column) {
    const std::string& name = column.name.value;
    const std::string key = asciiLower(name);
    if (!computed_.try_emplace(key).second) {
        throw Error(Fault::InvalidProject, "two columns are named {}", quote(name));
    }
    Scope earlier = scope_;
    scope_.values[key] = nullptr;
    const Expr expression = noteClock(binder_.bind(column.sql->value, earlier));
    noteComputed(column.sql->at, expression);
    const ReportField field{.id = name,
                            .fieldName = name,
                            .displayName = column.label.value_or(name),
                            .output = outputs_.add(expression)};
    nameNewOutputs(name);
    scope_.values[key] = expression;
    computed_[key] = field;
    return field;
}

ReportField ReportBuilder::refer(const std::string& reference) {
    if (const auto column = computed_.find(asciiLower(reference)); column != computed_.end()) {
        return column->second ? *column->second : throw catalog::AlreadyReported();
    }
    if (const auto field = scope_.findField(reference)) {
        const ReportField described = describe(*field);
        const auto shown = std::ranges::find_if(
            report_.columns, [&](const auto& column) { return sameField(column, described); });
        return shown == report_.columns.end() ? described : *shown;
    }
    if (const auto shown = std::ranges::find(report_.columns, reference, &ReportField::id);
        shown != report_.columns.end()) {
        return *shown;
    }
    if (reference.empty()) {
        throw catalog::AlreadyReported();
    }
    scope_.failUnknown(reference);
}

void ReportBuilder::addFields(std::span<const catalog::ColumnSpec> specs, std::vector<ReportField>& fields,
                              const std::function<ReportField(const catalog::ColumnSpec&)>& resolve) {
    for (const catalog::ColumnSpec& column : specs) {
        attempt(column.sql ? column.sql->at : column.name.at, [&] {
            ReportField field = resolve(column);
            if (std::ranges::any_of(fields,
                                    [&](const ReportField& other) { return sameField(field, other); })) {
                throw Error(Fault::InvalidProject, "{} is listed twice", quote(field.id));
            }
            field.displayName = column.label.value_or(field.displayName);
            fields.push_back(std::move(field));
        });
    }
}

void ReportBuilder::addWhere() {
    if (!spec_.where) {
        return;
    }
    attempt(spec_.where->at, [&] {
        for (const Expr& condition :
             plan::conjunctsOf(noteClock(binder_.bindCondition(spec_.where->value, scope_)))) {
            noteComputed(spec_.where->at, condition);
            choices_.push_back(outputs_.withTodayFixed(condition));
            if (plan::mentions<plan::Clock>(condition)) {
                addToGuard(report_.clockGuard,
                           failsQuietly() ? quietCondition(condition, binder_) : condition, outputs_);
            } else {
                rows_.conditions.push_back(condition);
            }
            if (auto bound = boundOf(condition, rows_.from.alias)) {
                rows_.fromBounds.push_back(std::move(*bound));
            }
        }
    });
    nameNewOutputs("where");
}

void ReportBuilder::addOrderKey(SortKey key) {
    if (!std::ranges::contains(rows_.order, key.column, &SortKey::column)) {
        rows_.order.push_back(key);
    }
}

void ReportBuilder::completeOrder() {
    for (const size_t field : fromDataset() == nullptr ? std::vector<size_t>() : fromDataset()->key) {
        addOrderKey({.column = describeFromField(field).output});
    }
    for (const ReportField& column : report_.columns) {
        addOrderKey({.column = column.output});
    }
}

void ReportBuilder::addPolicies() {
    if (const std::optional<Text>& policy = resource_.rowPolicy) {
        Scope withUser = scope_;
        withUser.seesUser = true;
        attempt(policy->at, [&] {
            policies_[plan::afterJoins] = noteClock(binder_.bindCondition(policy->value, withUser));
            addToGuard(report_.policy, policies_[plan::afterJoins], outputs_);
        });
    }
    for (size_t i = 0; i < scope_.datasets.size(); ++i) {
        const ScopedDataset& scoped = scope_.datasets[i];
        if (scoped.dataset == nullptr || !scoped.dataset->rowPolicy) {
            continue;
        }
        attempt(scoped.dataset->rowPolicy->at, [&] {
            const Expr condition = noteClock(bindDatasetPolicy(binder_, *scoped.dataset, scoped.alias));
            policies_[scoped.alias] = condition;
            if (i > 0 && rows_.joins[i - 1].keepsUnmatched) {
                OutputList read(rows_.joins[i - 1].policyOutputs, binder_, today_);
                addToGuard(report_.joinPolicies[i - 1], condition, read);
                nameUnnamed(rows_.joins[i - 1].policyOutputs, "row policy");
            } else {
                addToGuard(report_.policy, condition, outputs_);
            }
        });
    }
    nameNewOutputs("row policy");
}

Expr ReportBuilder::columnNamed(const std::string& reference) {
    if (const auto computed = scope_.values.find(asciiLower(reference)); computed != scope_.values.end()) {
        return computed->second ? computed->second : throw catalog::AlreadyReported();
    }
    for (const ReportField& field :
         std::views::join(std::array{std::span(report_.columns), std::span(report_.criteriaFields)})) {
        if (field.id == reference) {
            return rows_.outputs[field.output].expression;
        }
    }
    if (const auto field = scope_.findField(reference)) {
        return field->expression();
    }
    scope_.failUnknown(reference);
}

std::vector<size_t> ReportBuilder::outputsThatTellRowsApart() {
    std::vector<size_t> outputs;
    if (!report_.columns.empty() && std::ranges::all_of(rows_.joins, &plan::Join::isToOne)) {
        for (const size_t field : fromDataset()->key) {
            outputs.push_back(describeFromField(field).output);
        }
    }
    return outputs;
}

void ReportBuilder::addColumnRules() {
    std::vector<BoundRule> rules;
    const auto add = [&](BoundRule rule) {
        rule.column = outputs_.withTodayFixed(rule.column);
        const auto isItsColumn = [&](const ReportField& shown) {
            return plan::sameTree(rows_.outputs[shown.output].expression, rule.column);
        };
        if (rule.mask && std::ranges::any_of(report_.columns, isItsColumn)) {
            const size_t output = outputs_.add(noteClock(rule.mask));
            rule.mask = rows_.outputs[output].expression;
        }
        rules.push_back(std::move(rule));
    };
    for (const catalog::ColumnRule& rule : resource_.access.columns) {
        attempt(rule.field.at,
                [&] { add(bindColumnRule(rule, columnNamed(rule.field.value), scope_, binder_)); });
    }
    for (const ScopedDataset& scoped : scope_.datasets) {
        if (scoped.dataset == nullptr) {
            continue;
        }
        for (const catalog::ColumnRule& rule : scoped.dataset->access.columns) {
            attempt(rule.field.at,
                    [&] { add(bindDatasetRule(rule, *scoped.dataset, scoped.alias, binder_)); });
        }
    }
    nameNewOutputs("mask");
    if (whole_ && !rules.empty()) {
        report_.sights = std::make_shared<Sights>(std::move(rules),
                                                  resource_.access.isWritten ? std::vector<Expr>() : choices_,
                                                  outputsThatTellRowsApart());
    }
}

void ReportBuilder::addWindow() {
    if (!spec_.window || fromDataset() == nullptr) {
        return;
    }
    attempt(spec_.window->at, [&] {
        if (!fromDataset()->time) {
            throw Error(Fault::InvalidProject, "a `window` needs dataset {} to name its `time` field",
                        quote(fromDataset()->name));
        }
        report_.window = {.span = *spec_.window, .output = describeFromField(*fromDataset()->time).output};
    });
}

void ReportBuilder::nameUnnamed(std::span<plan::Output> outputs, const std::string& name) const {
    for (plan::Output& output : outputs) {
        if (output.name.empty()) {
            const auto* field = output.expression->as<plan::Field>();
            output.name = field == nullptr ? name : scope_.fieldFor(*field).field->name;
        }
    }
}

void ReportBuilder::requireBoundedBuild() {
    for (const auto& [at, expression] : rowWork_) {
        attempt(at, [&] { requireBoundedCost(expression); });
    }
    // Only an admin can change the joins of what has an `access`.
    const bool areEditorsJoins = resource_.isByEditor && !resource_.isProtected();
    for (size_t i = 0; areEditorsJoins && i < rows_.joins.size(); ++i) {
        attempt(spec_.joins[i].condition.at, [&] { requireBoundedJoin(rows_, i, scope_, binder_); });
    }
}

void ReportBuilder::keepEditorsFromHiddenRows() {
    if (spec_.accelerate && !policies_.empty()) {
        requireBoundedBuild();
    }
    attempt(resource_.name.at, [&] {
        quieten(rows_, binder_);
        for (const auto& [alias, policy] : policies_) {
            ScreenGuard& screen = report_.screens[alias];
            OutputList read(screen.outputs, binder_, today_);
            addToGuard(screen.guard, policy, read);
            quieten(screen.outputs, binder_);
        }
    });
}

std::shared_ptr<const Report> ReportBuilder::finish() {
    addWindow();
    nameNewOutputs(resource_.name.value);
    addColumnRules();
    if (whole_ && failsQuietly()) {
        keepEditorsFromHiddenRows();
    }
    if (!whole_) {
        return nullptr;
    }
    for (const ReportField& field : report_.criteriaFields) {
        rows_.outputs[field.output].filtered = true;
    }
    report_.name = resource_.name.value;
    report_.label = resource_.label.value_or(report_.name);
    report_.accelerate = spec_.accelerate;
    report_.isByEditor = resource_.isByEditor;
    report_.rows = std::make_shared<const plan::Rows>(std::move(rows_));
    report_.writeJson();
    return std::make_shared<const Report>(std::move(report_));
}

}  // namespace reckoner::semantic
