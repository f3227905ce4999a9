#include "project/edit_rights.h"

#include "base/text.h"
#include "project/outline.h"
#include "semantic/binder.h"
#include "semantic/closed_datasets.h"
#include "semantic/grants.h"

namespace reckoner::project {
namespace {

using catalog::Resource;
using catalog::ResourceKey;
using catalog::ResourceKind;
using catalog::ResourcePtr;

Error onlyAdminsMay(std::string_view action) {
    return {Fault::Forbidden, "only an admin may {}", action};
}

std::vector<catalog::Text> namesReadBy(const Resource& resource) {
    std::vector<catalog::Text> names;
    if (const catalog::RowsSpec* rows = resource.rows()) {
        names.push_back(rows->from.dataset);
        for (const catalog::JoinSpec& join : rows->joins) {
            names.push_back(join.scan.dataset);
        }
    } else if (const auto* dashboard = std::get_if<catalog::DashboardSpec>(&resource.spec)) {
        names.push_back(dashboard->model);
        for (const catalog::TileSpec& tile : dashboard->tiles) {
            names.append_range(tile.models);
        }
    }
    return names;
}

std::optional<std::string> policyOf(const Resource& resource) {
    return resource.rowPolicy.transform(catalog::valueOf);
}

bool hasSameAccess(const Resource& before, const Resource& after) {
    return before.access == after.access && policyOf(before) == policyOf(after);
}

bool overlap(const std::set<std::string>& left, const std::set<std::string>& right) {
    return std::ranges::any_of(left, [&](const std::string& name) { return right.contains(name); });
}

std::vector<ResourcePtr> allOf(const catalog::Resources& inForce, std::span<const ResourcePtr> outOfForce) {
    std::vector<ResourcePtr> all(outOfForce.begin(), outOfForce.end());
    all.append_range(std::views::values(inForce));
    return all;
}

/// The rules for one editor, with one set of resources in force.
class EditorRights {
public:
    EditorRights(const identity::Principal& editor, const catalog::Resources& inForce,
                 std::span<const std::string> directoryDatasets, std::span<const ResourcePtr> outOfForce)
        : editor_(editor),
          inForce_(inForce),
          directoryDatasets_(directoryDatasets),
          outOfForce_(outOfForce),
          all_(allOf(inForce, outOfForce)),
          reader_(all_) {}

    void requireMayChange(const Resource* before, const Resource* after) {
        if (before != nullptr && !mayReadDocuments(editor_, *before, inForce_)) {
            throw Error(Fault::Forbidden, "you are not granted {}, or what it reads",
                        quote(before->name.value));
        }
        requireSameAccess(before, after);
        if (before != nullptr && after != nullptr && before->key().kind != ResourceKind::Function &&
            haveSameOutline(*before, *after)) {
            return;
        }
        if (before != nullptr) {
            requireOpen(*before);
        }
        if (after != nullptr) {
            requireKnownNames(*after);
            requireOpen(*after);
        }
        if (before != nullptr && after != nullptr && before->rowPolicy) {
            requireSameFooting(*before, *after);
        }
        if (after != nullptr) {
            requireHarmlessClauses(before == nullptr ? Outline() : outlineOf(*before), *after);
        }
    }

private:
    static void requireSameAccess(const Resource* before, const Resource* after) {
        const Resource none;
        if (!hasSameAccess(before == nullptr ? none : *before, after == nullptr ? none : *after)) {
            throw onlyAdminsMay(after == nullptr ? "archive a resource that has an `access`"
                                                 : "add, change or remove an `access`");
        }
    }

    [[nodiscard]] const Resource* find(const ResourceKey& key) const {
        const auto found = inForce_.find(key);
        return found == inForce_.end() ? nullptr : found->second.get();
    }

    [[nodiscard]] bool mayView(const Resource& resource) const {
        return semantic::mayView(semantic::grantsOf(resource, inForce_), editor_);
    }

    void requireKnownNames(const Resource& resource) const {
        const ResourceKind kind = resource.rows() != nullptr ? ResourceKind::Dataset : ResourceKind::Model;
        std::vector<std::string> known;
        for (const ResourcePtr& other : resourcesOf(inForce_, kind)) {
            if (mayView(*other)) {
                known.push_back(other->name.value);
            }
        }
        for (const catalog::Text& name : namesReadBy(resource)) {
            if (!name.value.empty() && !std::ranges::contains(known, name.value)) {
                throw UnknownName({.at = name.at,
                                   .message = std::format("unknown {} {}{}", kindName(kind),
                                                          quote(name.value), didYouMean(name.value, known))});
            }
        }
    }

    /// A report's or model's row policy lets editors use what it reads there, unless another one guards it
    /// in some other way.
    [[nodiscard]] bool isClosedIn(const Resource& reader, const Resource& dataset) const {
        const auto keepsOut = [&](const ResourcePtr& closer) {
            const auto binds = [&](const auto& rule) { return !semantic::isIn(rule.except, editor_); };
            const bool guardsOtherwise =
                closer->key() != reader.key() &&
                (!closer->access.exports.empty() || policyOf(*closer) != policyOf(reader));
            return !reader.rowPolicy || guardsOtherwise || !mayView(*closer) ||
                   std::ranges::any_of(closer->access.columns, binds);
        };
        const bool isDirectory =
            !dataset.access.isWritten && std::ranges::contains(directoryDatasets_, dataset.name.value);
        return (isDirectory && !reader.rowPolicy) ||
               std::ranges::any_of(semantic::closersOf(dataset, inForce_, outOfForce_), keepsOut);
    }

    /// Throws unless the editor may decide what this resource gives.
    void requireOpen(const Resource& resource) {
        if (resource.key().kind == ResourceKind::Function) {
            return requireNothingRestsOn(asciiLower(resource.name.value));
        }
        if (resource.access.hasRules()) {
            throw onlyAdminsMay("change more than the labels of a resource with grants or column rules");
        }
        for (const ResourcePtr& dashboard : resourcesOf(inForce_, ResourceKind::Dashboard)) {
            if (dashboard->isProtected() &&
                std::ranges::contains(dependenciesOf(*dashboard), resource.key())) {
                throw onlyAdminsMay("change more than the labels of a model that a granted dashboard shows");
            }
        }
        for (const ResourceKey& key : dependenciesOf(resource)) {
            const Resource* read = find(key);
            if (read != nullptr && !mayView(*read)) {
                throw Error(Fault::Forbidden, "you are not granted the {} {}", kindName(key.kind),
                            quote(key.name));
            }
            if (read != nullptr && key.kind == ResourceKind::Dataset && isClosedIn(resource, *read)) {
                semantic::refuseClosedDataset(key.name);
            }
        }
    }

    bool isOpen(const Resource& resource) {
        try {
            requireOpen(resource);
            return true;
        } catch (const Error& error) {
            return error.fault() == Fault::Forbidden ? false : throw;
        }
    }

    void requireNothingRestsOn(const std::string& function) {
        if (semantic::isBuiltIn(function)) {
            throw onlyAdminsMay(std::format("define {}, which is a built-in function", quote(function)));
        }
        for (const ResourcePtr& user : all_) {
            const Outline outline = user->key().kind == ResourceKind::Function ? Outline() : outlineOf(*user);
            const auto calls = [&](const Outline& clauses) {
                return reader_.read(clauses, outline).functions.contains(function);
            };
            if (calls(outline) && (calls(footingOf(*user)) || !isOpen(*user))) {
                throw onlyAdminsMay(std::format(
                    "change the function {}, since a policy, a mask or something closed to you calls it",
                    quote(function)));
            }
        }
    }

    /// Every way to write the fields that the datasets' column rules keep from someone.
    [[nodiscard]] std::set<std::string> ruledFields(const Resource& resource,
                                                    const identity::Principal& someone) const {
        std::set<std::string> names;
        const auto addScan = [&](const catalog::ScanSpec& scan) {
            const Resource* dataset = find({.kind = ResourceKind::Dataset, .name = scan.dataset.value});
            for (size_t i = 0; dataset != nullptr && i < dataset->access.columns.size(); ++i) {
                if (const auto& rule = dataset->access.columns[i]; !semantic::isIn(rule.except, someone)) {
                    addSpellings(names, *dataset, scan.alias.value, asciiLower(rule.field.value));
                }
            }
        };
        if (const catalog::RowsSpec* rows = resource.rows()) {
            addScan(rows->from);
            std::ranges::for_each(rows->joins, addScan, &catalog::JoinSpec::scan);
        }
        return names;
    }

    static void addSpellings(std::set<std::string>& names, const Resource& dataset, const std::string& alias,
                             const std::string& written) {
        const std::string qualifier = asciiLower(dataset.name.value) + '.';
        for (const std::string& name :
             {written, written.substr(written.starts_with(qualifier) ? qualifier.size() : 0)}) {
            names.insert({name, asciiLower(alias) + '.' + name});
            for (const catalog::FieldSpec& field : std::get<catalog::DatasetSpec>(dataset.spec).fields) {
                if (field.id && equalIgnoringAsciiCase(field.name.value, name)) {
                    names.insert(asciiLower(field.id->value));
                }
            }
        }
    }

    /// The clauses that decide who sees what. An `access` vouches for a `where` on hidden columns.
    Outline footingOf(const Resource& resource) {
        const Outline outline = outlineOf(resource);
        if (!resource.isProtected()) {
            return {};
        }
        Outline footing = clausesAt(outline, {"access", "from", "joins", "detail"});
        const Outline where = clausesAt(outline, {"where"});
        if (overlap(reader_.read(where, outline).names, ruledFields(resource, {}))) {
            footing.append_range(where);
        }
        return footing;
    }

    void requireSameFooting(const Resource& before, const Resource& after) {
        const Outline footing = footingOf(before);
        const Outline changed = footingOf(after);
        for (const std::string_view key : {"from", "detail", "where"}) {
            if (clausesAt(footing, {key}) != clausesAt(changed, {key})) {
                throw onlyAdminsMay(std::format("change {} of a protected resource",
                                                key == "from"     ? "`from`, `joins` or the aliases"
                                                : key == "detail" ? "`detail`"
                                                                  : "a `where` on hidden or masked columns"));
            }
        }
        // A new column of such a name could take the place of what the name means now.
        const Outline earlier = outlineOf(before);
        const Outline later = outlineOf(after);
        for (const std::string& name : reader_.read(clausesAt(footing, {"access", "where"}), earlier).names) {
            const auto isNamed = [&](const Clause& clause) { return clause.name == name; };
            if (!std::ranges::equal(std::views::filter(earlier, isNamed),
                                    std::views::filter(later, isNamed))) {
                throw onlyAdminsMay(
                    std::format("add, change or remove {}, which `access` rests on", quote(name)));
            }
        }
    }

    void requireHarmlessClauses(const Outline& earlier, const Resource& after) {
        const Outline outline = outlineOf(after);
        Outline added = outline;
        std::erase_if(added, [&](const Clause& clause) {
            return clause.form == Clause::Form::Listed || std::ranges::contains(earlier, clause);
        });
        const Mentions mentions = reader_.read(added, outline);
        if (mentions.functions.contains("error")) {
            throw onlyAdminsMay("call error(), which could tell of hidden rows");
        }
        for (const std::string& name : ruledFields(after, editor_)) {
            if (mentions.names.contains(name)) {
                throw Error(
                    Fault::Forbidden,
                    "{} is hidden or masked for you, so you cannot compute, join, filter or sort by it",
                    quote(name));
            }
        }
    }

    const identity::Principal& editor_;
    const catalog::Resources& inForce_;
    std::span<const std::string> directoryDatasets_;
    std::span<const ResourcePtr> outOfForce_;
    std::vector<ResourcePtr> all_;
    MentionReader reader_;
};

}  // namespace

bool isForEditors(ResourceKind kind) {
    return kind == ResourceKind::Function || kind == ResourceKind::Report || kind == ResourceKind::Model ||
           kind == ResourceKind::Dashboard;
}

void requireMayChange(const identity::Principal& principal, const Resource* before, const Resource* after,
                      const catalog::Resources& inForce, std::span<const std::string> directoryDatasets,
                      std::span<const ResourcePtr> outOfForce) {
    const Resource* subject = after == nullptr ? before : after;
    if (principal.role == identity::Role::Admin) {
        return;
    }
    if (principal.role != identity::Role::Editor || principal.embedding) {
        throw Error(Fault::Forbidden, "only an editor or an admin may change resources");
    }
    if (subject != nullptr && !isForEditors(subject->key().kind)) {
        throw onlyAdminsMay("change sources, metadata and datasets");
    }
    EditorRights(principal, inForce, directoryDatasets, outOfForce).requireMayChange(before, after);
}

bool mayReadDocuments(const identity::Principal& principal, const Resource& resource,
                      const catalog::Resources& inForce) {
    if (principal.role != identity::Role::Editor || principal.embedding) {
        return principal.role == identity::Role::Admin;
    }
    const auto isGranted = [&](const Resource& version) {
        return semantic::mayView(semantic::grantsOf(version, inForce), principal);
    };
    const auto current = inForce.find(resource.key());
    return isForEditors(resource.key().kind) && isGranted(resource) &&
           (current == inForce.end() || isGranted(*current->second));
}

}  // namespace reckoner::project
