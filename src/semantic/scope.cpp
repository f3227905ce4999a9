#include "semantic/scope.h"

#include "base/text.h"

namespace reckoner::semantic {
namespace {

bool isQualifiedBy(std::string_view reference, const ScopedDataset& scoped) {
    return equalIgnoringAsciiCase(reference.substr(0, scoped.qualifier.size() + 1), scoped.qualifier + '.');
}

bool isHiddenFromSome(const Dataset& dataset, const Field& field) {
    const Scope own{.datasets = {{.qualifier = dataset.name, .alias = dataset.name, .dataset = &dataset}}};
    return std::ranges::any_of(dataset.access.columns, [&](const catalog::ColumnRule& rule) {
        const auto named = rule.mask ? std::nullopt : own.findField(rule.field.value);
        return named && named->field == &field;
    });
}

[[noreturn]] void failOutsideAggregate(const Scope& scope, std::string_view reference) {
    const std::string_view bare = reference.substr(reference.rfind('.') + 1);
    const auto hasField = [&](const ScopedDataset& scoped) {
        return scoped.dataset != nullptr && scoped.dataset->find(bare) != nullptr;
    };
    if (std::ranges::any_of(scope.rows->datasets, hasField) ||
        scope.rows->values.contains(asciiLower(bare))) {
        throw Error(Fault::InvalidProject,
                    "{} is a field, not a measure: put it inside an aggregate, such as sum({})",
                    quote(reference), reference);
    }
    throw Error(Fault::InvalidProject, "unknown measure {}{}", quote(reference),
                didYouMean(reference, std::views::keys(scope.values) | std::ranges::to<std::vector>()));
}

}  // namespace

std::optional<ScopedField> Scope::findField(std::string_view qualifier, std::string_view name) const {
    std::optional<ScopedField> found;
    for (const ScopedDataset& scoped : datasets) {
        const bool searched = scoped.dataset != nullptr &&
                              (qualifier.empty() || equalIgnoringAsciiCase(qualifier, scoped.qualifier));
        if (const Field* field = searched ? scoped.dataset->find(name) : nullptr) {
            if (found) {
                throw Error(Fault::InvalidProject, "{0} is ambiguous: write {2}.{1} or {3}.{1}", quote(name),
                            name, found->from->qualifier, scoped.qualifier);
            }
            found = ScopedField{.from = &scoped, .field = field};
        }
    }
    return found;
}

std::optional<ScopedField> Scope::findField(std::string_view reference) const {
    for (const ScopedDataset& scoped : datasets) {
        if (isQualifiedBy(reference, scoped)) {
            if (auto found = findField(scoped.qualifier, reference.substr(scoped.qualifier.size() + 1))) {
                return found;
            }
        }
    }
    return findField("", reference);
}

ScopedField Scope::fieldFor(const plan::Field& read) const {
    for (const ScopedDataset& scoped : datasets) {
        if (scoped.alias != read.alias || scoped.dataset == nullptr) {
            continue;
        }
        for (const Field& field : scoped.dataset->fields) {
            if (field.column.name == read.column) {
                return {.from = &scoped, .field = &field};
            }
        }
    }
    throw Error(Fault::Internal, "no field is stored in {}.{}", read.alias, read.column);
}

void Scope::failUnknown(std::string_view reference) const {
    if (rows != nullptr) {
        failOutsideAggregate(*this, reference);
    }
    std::vector<std::string> known;
    std::string hint;
    for (const ScopedDataset& scoped : datasets) {
        if (scoped.dataset == nullptr) {
            if (isQualifiedBy(reference, scoped) || !reference.contains('.') || scoped.qualifier.empty()) {
                throw catalog::AlreadyReported();
            }
            continue;
        }
        for (const Field& field : scoped.dataset->fields) {
            if (isHiddenFromSome(*scoped.dataset, field)) {
                continue;
            }
            const std::string qualified = scoped.qualifier + '.' + field.name;
            known.push_back(reference.contains('.') ? qualified : field.name);
            if (reference == scoped.dataset->name + '.' + field.name ||
                reference == scoped.qualifier + '.' + field.column.name) {
                hint = std::format("; did you mean {}?", quote(qualified));
            }
        }
    }
    for (const auto& [name, value] : values) {
        known.push_back(name);
    }
    if (asciiLower(reference).starts_with("user.")) {
        hint = ": a user's attributes are known only in `access.rows`";
    } else if (measures != nullptr && measures->values.contains(asciiLower(reference))) {
        hint = ": it is a measure, and inside an aggregate names are fields";
    }
    throw Error(Fault::InvalidProject, "unknown field {}{}", quote(reference),
                hint.empty() ? didYouMean(reference, known) : hint);
}

}  // namespace reckoner::semantic
