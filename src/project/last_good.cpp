#include "project/last_good.h"

#include "project/undermined.h"

namespace reckoner::project {

using catalog::ResourceKey;
using catalog::ResourcePtr;

void LastGood::remember(const ResourcePtr& resource) {
    Memory& memory = memories_[resource->key()];
    if (memory.resource != resource && memory.closed != resource) {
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

std::vector<ResourcePtr> LastGood::missingFrom(const catalog::Resources& written) const {
    std::vector<ResourcePtr> missing;
    for (const auto& [key, memory] : memories_) {
        if (!written.contains(key)) {
            missing.push_back(memory.resource);
        }
    }
    return missing;
}

void LastGood::forgetAllBut(const catalog::Resources& written) {
    const auto now = std::chrono::steady_clock::now();
    for (auto& [key, memory] : memories_) {
        memory.lastWritten = written.contains(key) ? now : memory.lastWritten;
    }
    std::erase_if(memories_, [&](const auto& entry) { return now - entry.second.lastWritten > savingTime; });
}

std::vector<ResourcePtr> LastGood::standInsFor(const ResourcePtr& written, bool policyIsFaulty) {
    const auto found = memories_.find(written->key());
    if (found == memories_.end() || found->second.resource == written) {
        return {};
    }
    Memory& memory = found->second;
    const catalog::Resource& good = *memory.resource;
    const bool hasNewPolicy =
        written->rowPolicy &&
        (!good.rowPolicy || (!policyIsFaulty && good.rowPolicy->value != written->rowPolicy->value));
    const catalog::Access both = catalog::bothOf(good.access, written->access);
    if (std::exchange(memory.policyFrom, written) != written) {
        memory.isUndermined = redefinesWhatAccessReads(*written, good);
        catalog::Resource patched = good;
        patched.access = both;
        patched.rowPolicy = hasNewPolicy ? written->rowPolicy : good.rowPolicy;
        memory.withNewPolicy = std::make_shared<const catalog::Resource>(patched);
        patched.access.columns = good.access.columns;
        patched.rowPolicy = {.value = "false", .at = written->name.at};
        memory.closed = std::make_shared<const catalog::Resource>(std::move(patched));
    }
    if (memory.isUndermined) {
        return {memory.closed};
    }
    if (!hasNewPolicy && both == good.access) {
        return {memory.resource};
    }
    return {memory.withNewPolicy, memory.closed};
}

}  // namespace reckoner::project
