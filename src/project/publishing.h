#pragma once

#include "accelerate/builder.h"
#include "project/resolution.h"
#include "query/publication.h"

namespace reckoner::project {

/// A dataset's table with the check of its key.
accelerate::Input inputOf(const Resolution& resolution, const std::string& dataset, Supply& supply);

/// Joins compiled reports with their data and snapshots.
class Publishing {
public:
    Publishing(Supply& supply, accelerate::Builder& builder, TimeZone zone)
        : supply_(supply), builder_(builder), zone_(zone) {}

    /// Also tells the builder what is wanted. `generation` is that of the project's files, and `isWhole`
    /// whether the resolution has every report.
    std::shared_ptr<const query::Publication> publish(const Resolution& resolution, uint64_t generation,
                                                      bool isWhole);

    /// The snapshots that the last publication wants.
    [[nodiscard]] std::vector<accelerate::Target> targets() const;

private:
    struct Track {
        std::optional<query::ServedReport> current;
        std::optional<accelerate::Target> target;
        /// The last that had a snapshot, and the generation of the files then.
        std::optional<query::ServedReport> built;
        uint64_t builtGeneration = 0;
    };

    void follow(Track& track, const std::shared_ptr<const semantic::Report>& report,
                const Resolution& resolution);
    [[nodiscard]] bool mayKeepServing(const query::ServedReport& built, const Resolution& resolution) const;

    Supply& supply_;
    accelerate::Builder& builder_;
    TimeZone zone_;
    std::map<std::string, Track> tracks_;
    uint64_t serials_ = 0;
};

}  // namespace reckoner::project
