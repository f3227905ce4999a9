#include "query/resolved_policies.h"

namespace reckoner::query {
namespace {

size_t valueCount(const identity::Principal& principal) {
    return std::ranges::fold_left(principal.attributes, 0UZ, [](size_t sum, const auto& attribute) {
        return sum + attribute.second.size();
    });
}

/// Only a snapshot of all the rows can tell, and only if no policy changes what the joins find.
ResolvedPolicy fittedToData(plan::Filter policy, const ServedReport& served,
                            const accelerate::RunContext& context) {
    if (!served.snapshot || !served.snapshot->reaches({}) || !served.report->joinPolicies.empty()) {
        return {.filter = std::move(policy)};
    }
    if (policy.test || policy.isOr) {
        policy = plan::Filter::allOf({std::move(policy)});
    }
    std::erase_if(policy.parts, [&](const plan::Filter& part) {
        return !plan::hasProbe(part) &&
               served.snapshot->passesEveryRow(part, served.report->guardColumns(), context);
    });
    auto coarser = coarserPolicy(policy, *served.snapshot);
    return {.filter = std::move(policy), .coarser = std::move(coarser)};
}

}  // namespace

ResolvedPolicies::PolicyPtr ResolvedPolicies::find(const PrincipalPtr& principal,
                                                   const ServedReport& served) const {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(keyOf(principal, served));
    const bool isKnown =
        found != entries_.end() && !found->second.principal.expired() && !found->second.inputs.expired();
    return isKnown ? found->second.policy : nullptr;
}

ResolvedPolicies::PolicyPtr ResolvedPolicies::add(const PrincipalPtr& principal, const ServedReport& served,
                                                  plan::Filter policy,
                                                  const accelerate::RunContext& context) {
    constexpr size_t mostValues = 1'000'000;
    constexpr size_t valuesWorthAnEntry = 16;
    auto kept = std::make_shared<const ResolvedPolicy>(fittedToData(std::move(policy), served, context));
    // Freed once the lock is released.
    decltype(entries_) dropped;
    const std::scoped_lock lock(mutex_);
    if (values_ > mostValues) {
        dropped.swap(entries_);
        values_ = 0;
    }
    values_ += valuesWorthAnEntry + valueCount(*principal);
    entries_[keyOf(principal, served)] = {.principal = principal, .inputs = served.inputs, .policy = kept};
    return kept;
}

}  // namespace reckoner::query
