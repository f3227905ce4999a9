#include "project/publishing.h"

#include "base/hash.h"

namespace reckoner::project {
namespace {

using catalog::ResourceKind;

std::string dataVersionOf(const semantic::Report& report, const accelerate::Inputs& inputs,
                          const TimeZone& zone) {
    constexpr size_t digits = 20;
    return Fingerprint()
        .add(inputs.version())
        .add(report.readsDate ? zone.today() : 0)
        .hex()
        .substr(0, digits);
}

}  // namespace

accelerate::Input inputOf(const Resolution& resolution, const std::string& dataset, Supply& supply) {
    const semantic::Dataset& described = *resolution.compiled->datasets.at(dataset);
    accelerate::KeyCheck::Key key{.dataset = dataset, .columns = described.key};
    for (const size_t field : described.key) {
        key.names.push_back(described.fields[field].name);
    }
    const source::TablePtr& table = resolution.tables.at(dataset).value;
    return {.table = table, .key = supply.keyCheck(table, key)};
}

void Publishing::follow(Track& track, const std::shared_ptr<const semantic::Report>& report,
                        const Resolution& resolution) {
    if (!report) {
        track.current.reset();
        track.target.reset();
        return;
    }
    std::map<std::string, accelerate::Input> datasets;
    for (const catalog::ResourceKey& key :
         dependenciesOf(*resolution.resources.at({.kind = ResourceKind::Report, .name = report->name}))) {
        datasets[key.name] = inputOf(resolution, key.name, supply_);
    }
    if (track.current && track.current->report == report && track.current->inputs->datasets() == datasets) {
        return;
    }
    const auto inputs = std::make_shared<const accelerate::Inputs>(report->rows, std::move(datasets), zone_);
    track.current = {.report = report,
                     .inputs = inputs,
                     .dataVersion = dataVersionOf(*report, *inputs, zone_),
                     .dataAsOf = utcText(inputs->asOf()),
                     .serial = ++serials_};
    track.target.reset();
    if (report->accelerate && !report->rows->readsClock()) {
        track.target = {.name = report->name, .inputs = inputs};
        if (const auto& window = report->window) {
            track.target->reach =
                accelerate::reachOf(*inputs, window->output, window->span.months, window->span.days, zone_);
        }
    }
}

bool Publishing::mayKeepServing(const query::ServedReport& built, const Resolution& resolution) const {
    return built.dataVersion == dataVersionOf(*built.report, *built.inputs, zone_) &&
           std::ranges::all_of(built.inputs->datasets(), [&](const auto& dataset) {
               const auto now = resolution.tables.find(dataset.first);
               return now != resolution.tables.end() &&
                      (now->second.isRefreshed || now->second.value == dataset.second.table);
           });
}

std::shared_ptr<const query::Publication> Publishing::publish(const Resolution& resolution,
                                                              uint64_t generation, bool isWhole) {
    std::erase_if(tracks_,
                  [&](const auto& track) { return !resolution.compiled->reports.contains(track.first); });
    std::set<std::string> kept;
    for (const auto& [name, report] : resolution.compiled->reports) {
        follow(tracks_[name], report, resolution);
        if (!report || tracks_[name].target) {
            kept.insert(name);
        }
    }
    builder_.want(targets(), isWhole ? std::optional(kept) : std::nullopt);

    auto publication = std::make_shared<query::Publication>();
    for (auto& [name, track] : tracks_) {
        query::PublishedReport& published = publication->reports[name];
        published.current = track.current;
        published.failure =
            track.current ? std::nullopt : resolution.failureOf({.kind = ResourceKind::Report, .name = name});
        const accelerate::Builder::Status status =
            track.target ? builder_.statusOf(*track.target) : accelerate::Builder::Status();
        if (status.snapshot) {
            published.current->snapshot = status.snapshot;
            track.built = published.current;
            track.builtGeneration = generation;
            continue;
        }
        // Never across an edit, which may have changed who sees what.
        const std::optional<Error>& failure = published.failure ? published.failure : status.failure;
        if (track.built && track.builtGeneration == generation &&
            (!failure || failure->fault() == Fault::Unavailable) &&
            (!track.current || track.current->serial != track.built->serial) &&
            mayKeepServing(*track.built, resolution)) {
            published.previous = track.built;
        } else {
            track.built.reset();
        }
    }
    return publication;
}

std::vector<accelerate::Target> Publishing::targets() const {
    std::vector<accelerate::Target> all;
    for (const Track& track : std::views::values(tracks_)) {
        if (track.target) {
            all.push_back(*track.target);
        }
    }
    return all;
}

}  // namespace reckoner::project
