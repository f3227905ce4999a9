#pragma once

#include "plan/expression.h"
#include "semantic/dataset.h"

namespace reckoner::semantic {

struct ScopedDataset {
    /// What expressions call it.
    std::string qualifier;
    /// What the plan calls it. The two differ in a dataset's own policy.
    std::string alias;
    /// Null if it is broken, which has been reported.
    const Dataset* dataset = nullptr;
};

struct ScopedField {
    const ScopedDataset* from;
    const Field* field;

    [[nodiscard]] plan::Expr expression() const {
        return plan::make(plan::Field{
            .alias = from->alias, .column = field->column.name, .engineType = field->column.engineType});
    }
};

/// What the names in an expression can mean. Names ignore letter case.
struct Scope {
    std::vector<ScopedDataset> datasets;
    /// Computed columns and parameters, by lower-case name. A field of the same name comes first. One that
    /// is broken is null.
    std::map<std::string, plan::Expr> values;
    /// Whether `user.NAME` is allowed.
    bool seesUser = false;
    /// Set in a measure, outside its aggregates: what names mean inside them. Only then are they allowed.
    const Scope* rows = nullptr;
    /// Set inside an aggregate: the scope around it, whose values are the measures.
    const Scope* measures = nullptr;

    /// The field that `name` or `qualifier.name` means, if any; `qualifier` may be empty. Throws if a bare
    /// name is ambiguous.
    [[nodiscard]] std::optional<ScopedField> findField(std::string_view qualifier,
                                                       std::string_view name) const;
    /// The same, for a reference as YAML has it: unquoted, and perhaps with spaces or dots in the name.
    [[nodiscard]] std::optional<ScopedField> findField(std::string_view reference) const;

    /// The field that an expression bound in this scope reads.
    [[nodiscard]] ScopedField fieldFor(const plan::Field& read) const;

    /// Throws an error with a suggestion, or AlreadyReported if the name may belong to a broken dataset.
    /// It suggests no hidden field, since editors read it.
    [[noreturn]] void failUnknown(std::string_view reference) const;
};

}  // namespace reckoner::semantic
