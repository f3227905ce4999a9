#include "project/undermined.h"

#include "base/text.h"
#include "project/outline.h"

namespace reckoner::project {
namespace {

using catalog::Resource;
using catalog::ResourceKind;
using catalog::ResourcePtr;

Mentions readByAccess(MentionReader& reader, const Resource& resource) {
    const Outline outline = outlineOf(resource);
    return reader.read(clausesAt(outline, {"access"}), outline);
}

/// Empty unless it is a computed column or dimension.
std::string definitionOf(const Outline& outline, const std::string& name) {
    const auto found = std::ranges::find_if(outline, [&](const Clause& clause) {
        return clause.name == name && clause.form == Clause::Form::Sql && clause.key != "measures";
    });
    return found == outline.end() ? "" : found->text;
}

bool haveSameFields(const Resource& first, const Resource& second) {
    const auto isSame = [](const catalog::FieldSpec& left, const catalog::FieldSpec& right) {
        return left.name.value == right.name.value && left.column.value == right.column.value;
    };
    return std::ranges::is_permutation(std::get<catalog::DatasetSpec>(first.spec).fields,
                                       std::get<catalog::DatasetSpec>(second.spec).fields, isSame);
}

/// What the two sides of conflicts define differently.
struct Disputed {
    /// In lower case.
    std::set<std::string> functions;
    std::set<catalog::ResourceKey> resources;

    void consider(const Resource& inFile, const Resource& inForce) {
        const catalog::ResourceKey key = inForce.key();
        if (key.kind == ResourceKind::Function && !haveSameOutline(inFile, inForce)) {
            functions.insert(asciiLower(key.name));
        }
        const bool renamesFields = key.kind == ResourceKind::Dataset && !haveSameFields(inFile, inForce);
        const bool joinsOtherwise = inFile.rowPolicy && clausesAt(outlineOf(inFile), {"from"}) !=
                                                            clausesAt(outlineOf(inForce), {"from"});
        if (renamesFields || joinsOtherwise || redefinesWhatAccessReads(inFile, inForce)) {
            resources.insert(key);
        }
    }

    bool undermine(const Resource& resource, MentionReader& reader) const {
        const auto isDisputedDataset = [&](const catalog::ResourceKey& key) {
            return key.kind == ResourceKind::Dataset && resources.contains(key);
        };
        const auto isDisputedFunction = [&](const std::string& name) { return functions.contains(name); };
        return (resource.rowPolicy || !resource.access.columns.empty()) &&
               (resources.contains(resource.key()) ||
                std::ranges::any_of(dependenciesOf(resource), isDisputedDataset) ||
                std::ranges::any_of(readByAccess(reader, resource).functions, isDisputedFunction));
    }
};

}  // namespace

bool redefinesWhatAccessReads(const Resource& written, const Resource& inForce) {
    const Outline now = outlineOf(written);
    const Outline before = outlineOf(inForce);
    const auto isRedefined = [&](const std::string& name) {
        const std::string sql = name.empty() ? "" : definitionOf(now, name);
        return !sql.empty() && sql != definitionOf(before, name);
    };
    // A reader opens a database, so none is made unless it can find something.
    if (clausesAt(now, {"access"}).empty() || std::ranges::none_of(now, isRedefined, &Clause::name)) {
        return false;
    }
    MentionReader reader({});
    return std::ranges::any_of(readByAccess(reader, written).names, isRedefined);
}

const std::set<catalog::ResourceKey>& Undermined::among(const std::vector<ResourcePtr>& inForce,
                                                        const catalog::Resources& inConflict) {
    if (inForce == inForce_ && inConflict == inConflict_) {
        return found_;
    }
    Disputed disputed;
    for (const ResourcePtr& resource : inForce) {
        if (const auto inFile = inConflict.find(resource->key()); inFile != inConflict.end()) {
            disputed.consider(*inFile->second, *resource);
        }
    }
    std::set<catalog::ResourceKey> found;
    if (!disputed.functions.empty() || !disputed.resources.empty()) {
        MentionReader reader(inForce);
        for (const ResourcePtr& resource : inForce) {
            if (disputed.undermine(*resource, reader)) {
                found.insert(resource->key());
            }
        }
    }
    inForce_ = inForce;
    inConflict_ = inConflict;
    return found_ = std::move(found);
}

}  // namespace reckoner::project
