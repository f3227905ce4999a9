#pragma once

#include "editing/drafts.h"
#include "editing/order.h"
#include "project/trial.h"

namespace reckoner::editing {

/// One resource as the project has it at one moment, and what one user may do with it.
class Dossier {
public:
    Dossier(const identity::Principal& principal, catalog::ResourceKey key, const project::Standing& standing)
        : principal_(principal), key_(std::move(key)), standing_(standing) {}

    // Each is null if there is none.
    [[nodiscard]] const project::StoredResource* stored() const;
    [[nodiscard]] const project::FileEdit* fileEdit() const;
    [[nodiscard]] catalog::ResourcePtr inFile() const;
    [[nodiscard]] catalog::ResourcePtr inForce() const;
    /// The current one, or 0.
    [[nodiscard]] int64_t version() const;

    /// Whether the user may read its present documents, and this one if one is given.
    [[nodiscard]] bool mayRead() const;
    [[nodiscard]] bool mayRead(const catalog::Node& document) const;
    [[nodiscard]] bool mayRead(const Draft& draft) const;
    /// Throws the same Fault::NotFound for what the user may not read as for what does not exist.
    void requireKnown(const std::optional<Draft>& draft) const;
    /// These throw Fault::Forbidden.
    [[nodiscard]] catalog::Node readable(const Draft& draft) const;
    [[nodiscard]] catalog::Node readable(std::string_view documentJson) const;
    /// `after` is null for archiving it.
    void requireMayBecome(const catalog::Resource* after) const;

    /// Its entry in the list of resources.
    [[nodiscard]] Reply state(const std::optional<Draft>& draft) const;
    /// Those of these that the user may read, and a count of the others.
    void addDependents(Reply& reply, const std::set<catalog::ResourceKey>& dependents) const;
    /// By name, if the user may read it.
    [[nodiscard]] std::optional<std::string> describe(const catalog::ResourceKey& other) const;

private:
    [[noreturn]] void refuse() const;
    /// Null if the user may not read it.
    [[nodiscard]] Reply summaryOf(const Draft& draft) const;

    const identity::Principal& principal_;
    catalog::ResourceKey key_;
    const project::Standing& standing_;
};

/// Runs one read of the catalog, and gives its result.
template <typename Read>
auto fromCatalog(store::Database& catalog, const Read& read) {
    std::invoke_result_t<Read, store::Transaction&> result;
    catalog.read([&](store::Transaction& transaction) { result = read(transaction); });
    return result;
}

std::optional<Draft> draftOf(const Order& order);
/// These throw Fault::NotFound.
Draft requiredDraftOf(const Order& order);
project::Version versionOf(const Order& order, int64_t number);

}  // namespace reckoner::editing
