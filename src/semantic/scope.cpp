#include "semantic/scope.h"

#include "base/text.h"

namespace reckoner::semantic {
namespace {

bool isQualifiedBy(std::string_view reference, const ScopedDataset& scoped) {
    return equalIgnoringAsciiCase(reference.substr(0, scoped.qualifier.size() + 1), scoped.qualifier + '.');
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

void Scope::failUnknown(std::string_view reference) const {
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
    }
    throw Error(Fault::InvalidProject, "unknown field {}{}", quote(reference),
                hint.empty() ? didYouMean(reference, known) : hint);
}

}  // namespace reckoner::semantic
