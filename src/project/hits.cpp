#include "project/hits.h"

#include <set>

#include "query/service.h"

namespace reckoner::project {

void Hits::count(const query::LogEntry& entry) {
    using catalog::ResourceKind;
    std::set<Accelerator> read;
    for (const accelerate::Demand& demand : entry.demands) {
        const catalog::ResourceKey model{.kind = ResourceKind::Model, .name = demand.model};
        if (demand.rollups.empty()) {
            read.emplace(model, "");
        }
        for (const std::string& rollup : demand.rollups) {
            read.emplace(model, rollup);
        }
    }
    if (entry.servedBy == "snapshot" && entry.question != questionName(query::Question::Dashboard)) {
        const bool isReport = entry.question == questionName(query::Question::Report);
        const ResourceKind kind = isReport ? ResourceKind::Report : ResourceKind::Model;
        read.emplace(catalog::ResourceKey{.kind = kind, .name = entry.name}, "");
    }
    const std::scoped_lock lock(mutex_);
    for (const Accelerator& accelerator : read) {
        ++counts_[accelerator];
    }
}

uint64_t Hits::of(const catalog::ResourceKey& key, const std::string& rollup) const {
    const std::scoped_lock lock(mutex_);
    const auto found = counts_.find({key, rollup});
    return found == counts_.end() ? 0 : found->second;
}

}  // namespace reckoner::project
