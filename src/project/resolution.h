#pragma once

#include "project/gathering.h"
#include "semantic/compilation.h"

namespace reckoner::project {

/// Which of a project's reports and datasets a command needs. The datasets of those reports always are.
struct Needs {
    std::function<bool(const std::string&)> report = [](const std::string&) { return true; };
    std::function<bool(const std::string&)> dataset = [](const std::string&) { return false; };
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
    std::optional<Error> metadataFailure;

    [[nodiscard]] bool isPending() const;
    /// Why a report or dataset cannot be served, if that is known yet.
    [[nodiscard]] std::optional<Error> failureOf(const catalog::ResourceKey& key) const;
};

/// Settles what is in force: what is written, or where that fails, what last worked. Each call works from
/// the present state alone, and is cheap when nothing has changed.
class Resolver {
public:
    Resolver(Supply& supply, duck::Database& database, Needs needs)
        : supply_(supply), database_(database), needs_(std::move(needs)) {}

    Resolution resolve(const DefinitionFiles& definitions);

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
    /// Puts the resource's next stand-in in force, if it has one.
    bool stepBack(const catalog::ResourceKey& key, Resolution& resolution, const Resolution& asWritten);
    void replaceFailing(Resolution& resolution, const Resolution& asWritten);
    void undoWhatBroke(const catalog::ResourceKey& broken, Resolution& resolution,
                       const Resolution& asWritten);
    void rememberWhatWorks(const Resolution& resolution);

    Supply& supply_;
    duck::Database& database_;
    Needs needs_;
    Gatherer gatherer_;
    LastGood lastGood_;
    std::vector<Compiled> compilations_;
};

}  // namespace reckoner::project
