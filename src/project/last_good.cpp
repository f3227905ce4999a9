#include "project/last_good.h"

namespace reckoner::project {

using catalog::ResourceKey;
using catalog::ResourceKind;
using catalog::ResourcePtr;

void LastGood::remember(const ResourcePtr& resource) {
    Memory& memory = memories_[resource->key()];
    if (memory.resource != resource) {
        memory = {.resource = resource, .lastWritten = std::chrono::steady_clock::now()};
    }
}

ResourcePtr LastGood::find(const ResourceKey& key) const {
    const auto found = memories_.find(key);
    return found == memories_.end() ? nullptr : found->second.resource;
}

std::vector<ResourcePtr> LastGood::fromFile(const std::string& file) const {
    std::vector<ResourcePtr> found;
    for (const Memory& memory : std::views::values(memories_)) {
        if (memory.resource->name.at.file == file && !memory.resource->isFromMetadata) {
            found.push_back(memory.resource);
        }
    }
    return found;
}

void LastGood::forgetAllBut(const catalog::Resources& written) {
    const auto now = std::chrono::steady_clock::now();
    for (auto& [key, memory] : memories_) {
        memory.lastWritten = written.contains(key) ? now : memory.lastWritten;
    }
    std::erase_if(memories_, [&](const auto& entry) {
        return now - entry.second.lastWritten > std::chrono::seconds(2);
    });
}

// A new row policy binds even when the rest of its edit is bad, so the first step back keeps it.
bool LastGood::stepBack(ResourcePtr& chosen, const ResourcePtr& written, bool mayDropPolicy) {
    const auto found = memories_.find(written->key());
    if (found == memories_.end() || chosen == found->second.resource) {
        return false;
    }
    Memory& memory = found->second;
    const auto policyOf = [](const ResourcePtr& resource) {
        return resource->rowPolicy.transform(catalog::valueOf);
    };
    const bool hasNewPolicy = written->rowPolicy && policyOf(written) != policyOf(memory.resource);
    if (hasNewPolicy && chosen == written) {
        if (memory.policyFrom != written) {
            catalog::Resource patched = *memory.resource;
            patched.rowPolicy = written->rowPolicy;
            memory.withNewPolicy = std::make_shared<const catalog::Resource>(std::move(patched));
            memory.policyFrom = written;
        }
        chosen = memory.withNewPolicy;
        return true;
    }
    if (hasNewPolicy && !mayDropPolicy) {
        return false;
    }
    chosen = memory.resource;
    return true;
}

bool LastGood::retreat(catalog::Resources& chosen, const std::set<ResourceKey>& failing,
                       const catalog::Resources& written, std::set<ResourceKey>& failedAsWritten) {
    bool moved = false;
    for (const ResourceKey& key : failing) {
        if (chosen.at(key) == written.at(key)) {
            failedAsWritten.insert(key);
        }
        moved |= stepBack(chosen.at(key), written.at(key), failedAsWritten.contains(key));
    }
    if (moved) {
        return true;
    }
    for (const ResourceKey& key : failing) {
        if (!memories_.contains(key)) {
            continue;
        }
        const std::vector<ResourceKey> named = catalog::dependenciesOf(*chosen.at(key));
        for (auto& [otherKey, other] : chosen) {
            // Metadata is no edit: holding it back for one report would keep the others on old data.
            const bool restedOn =
                otherKey.kind == ResourceKind::Function || std::ranges::contains(named, otherKey);
            if (restedOn && other == written.at(otherKey) && !other->isFromMetadata) {
                moved |= stepBack(other, written.at(otherKey), false);
            }
        }
    }
    return moved;
}

}  // namespace reckoner::project
