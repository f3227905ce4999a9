#pragma once

#include "project/gathering.h"
#include "semantic/compilation.h"

namespace reckoner::project {

/// What a command needs of a project.
struct Needs {
    /// Reports, models and dashboards; unset for all. The models and datasets that they read come with them.
    std::optional<std::set<catalog::ResourceKey>> only;
    /// Any further datasets.
    std::function<bool(const std::string&)> dataset = [](const std::string&) { return false; };

    static Needs one(catalog::ResourceKind kind, std::string name) {
        return {.only = std::set<catalog::ResourceKey>{{.kind = kind, .name = std::move(name)}}};
    }
};

/// The resources in force, with their data and their meaning.
struct Resolution {
    catalog::Resources resources;
    std::map<std::string, Supplied<source::Table>> tables;
    std::shared_ptr<const semantic::Compilation> compiled;
    /// Each resource's own faults, those in its data included.
    std::map<catalog::ResourceKey, catalog::Diagnostics> faults;

    /// All that is wrong with the project as it is written, before any falling back.
    catalog::Diagnostics problems;
    bool hasUnreadableFile = false;
    bool awaitsMetadata = false;
    bool awaitsDirectory = false;
    std::optional<Error> metadataFailure;
    /// Edits that are faulty or in conflict, and resources that have only just gone, perhaps to be saved.
    std::vector<catalog::ResourcePtr> outOfForce;

    [[nodiscard]] std::vector<catalog::ResourcePtr> reportsAndModels() const;
    [[nodiscard]] bool isPending() const;
    /// Whether it is a dataset whose data nothing needs.
    [[nodiscard]] bool isUnread(const catalog::ResourceKey& key) const;
    /// Why a resource cannot be served, if that is known yet.
    [[nodiscard]] std::optional<Error> failureOf(const catalog::ResourceKey& key) const;
};

/// Settles what is in force: what is written, or where that fails, what last worked. Each call works from
/// the present state alone, and is cheap when nothing has changed.
class Resolver {
public:
    Resolver(Supply& supply, duck::Database& database, Calendar calendar, Needs needs)
        : supply_(supply), database_(database), calendar_(calendar), needs_(std::move(needs)) {}

    /// Goes on from what another remembers.
    Resolver(const Resolver& other, Supply& supply);

    Resolution resolve(const Definitions& definitions);

    struct Memory {
        Gatherer gatherer;
        LastGood lastGood;
    };
    [[nodiscard]] Memory memory() const { return {.gatherer = gatherer_, .lastGood = lastGood_}; }
    void recall(const Memory& memory) {
        gatherer_ = memory.gatherer;
        lastGood_ = memory.lastGood;
    }

    void narrow(Needs needs) { needs_ = std::move(needs); }
    /// After this, the resource has no earlier version to fall back on.
    void forget(const catalog::ResourceKey& key);

private:
    struct Compiled {
        catalog::Resources resources;
        semantic::Schemas schemas;
        int64_t today;
        std::shared_ptr<const semantic::Compilation> compilation;
        bool used = true;
    };

    void follow(Resolution& resolution);
    std::shared_ptr<const semantic::Compilation> compile(const Resolution& resolution);
    /// What is in force and would compile to the same again.
    [[nodiscard]] semantic::Reusable reusableFor(const Compiled& next) const;
    /// Puts the resource's next stand-in in force, if it has one.
    bool stepBack(const catalog::ResourceKey& key, Resolution& resolution, const Resolution& asWritten);
    void replaceFailing(Resolution& resolution, const Resolution& asWritten);
    void undoWhatBroke(const catalog::ResourceKey& broken, Resolution& resolution,
                       const Resolution& asWritten);
    void rememberWhatWorks(const Resolution& resolution);

    Supply& supply_;
    duck::Database& database_;
    Calendar calendar_;
    Needs needs_;
    Gatherer gatherer_;
    LastGood lastGood_;
    catalog::Resources standIns_;
    std::vector<Compiled> compilations_;
    /// Of the last resolution.
    std::shared_ptr<const semantic::Compilation> inForce_;
};

}  // namespace reckoner::project
