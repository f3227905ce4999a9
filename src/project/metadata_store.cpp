#include "project/metadata_store.h"

#include "base/json.h"
#include "catalog/metadata_rows.h"

namespace reckoner::project {
namespace {

constexpr int metadataFormat = 1;

class MetadataStore {
public:
    MetadataStore(catalog::MetadataSpec spec, source::Source& database, fs::path file)
        : spec_(std::move(spec)), database_(database), file_(std::move(file)) {}

    std::shared_ptr<const catalog::ResourceFile> lastWhole() {
        const Json stored = Json::parse(readFileIfPresent(file_).value_or("{}"));
        if (stored.value("format", 0) != metadataFormat) {
            return nullptr;
        }
        results_ = stored.at("results");
        return datasets_ = describe(results_);
    }

    std::shared_ptr<const catalog::ResourceFile> load(const std::stop_token& stop) {
        Json results = Json::array();
        for (source::TextResult& result :
             database_.read(std::array{spec_.datasetsSql.value, spec_.fieldsSql.value}, stop)) {
            std::ranges::sort(result.rows);  // their order means nothing, and may vary
            results.push_back({{"names", result.names}, {"rows", result.rows}});
        }
        if (results != results_) {
            auto described = describe(results);
            if (described->resources.empty() && !described->problems.empty()) {
                throw Error(Fault::InvalidProject, "{}", described->problems.front().message);
            }
            fs::create_directories(file_.parent_path());
            writeFileAtomically(file_, jsonText({{"format", metadataFormat}, {"results", results}}));
            datasets_ = std::move(described);
            results_ = std::move(results);
        }
        return datasets_;
    }

private:
    static source::TextResult resultOf(const Json& stored) {
        source::TextResult result{.names = stored.at("names")};
        for (const Json& row : stored.at("rows")) {
            duck::TextRow& values = result.rows.emplace_back();
            for (const Json& value : row) {
                values.push_back(value.is_null() ? std::nullopt : std::optional(value.get<std::string>()));
            }
        }
        return result;
    }

    [[nodiscard]] std::shared_ptr<const catalog::ResourceFile> describe(const Json& results) const {
        return std::make_shared<const catalog::ResourceFile>(
            catalog::datasetsFromRows(spec_, resultOf(results.at(0)), resultOf(results.at(1))));
    }

    catalog::MetadataSpec spec_;
    source::Source& database_;
    fs::path file_;
    Json results_;
    std::shared_ptr<const catalog::ResourceFile> datasets_;
};

}  // namespace

Follower<catalog::ResourceFile>::Steps metadataSteps(const catalog::MetadataSpec& spec,
                                                     source::Source& database, const fs::path& file) {
    const auto store = std::make_shared<MetadataStore>(spec, database, file);
    return {.lastWhole = [store] { return store->lastWhole(); },
            .hasChanged = [](const std::stop_token&) { return true; },
            .load = [store](const std::stop_token& stop) { return store->load(stop); }};
}

}  // namespace reckoner::project
