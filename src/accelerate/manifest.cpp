#include "accelerate/manifest.h"

#include "base/hash.h"
#include "base/json.h"
#include "segment/layout.h"

namespace reckoner::accelerate {

// NOLINTBEGIN
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Part, fingerprint, pieces, segments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, definition, version, dictionaries, parts)
// NOLINTEND

namespace {

std::string checksumOf(const Json& snapshot) {
    return Fingerprint().add(jsonText(snapshot)).hex();
}

}  // namespace

std::set<std::string> Manifest::files() const {
    std::set<std::string> names(dictionaries.begin(), dictionaries.end());
    names.erase("");
    for (const Part& part : parts) {
        names.insert_range(part.segments);
    }
    return names;
}

std::optional<Manifest> Manifest::read(const fs::path& folder) {
    try {
        const Json stored = Json::parse(readFileIfPresent(folder / manifestName).value_or(""));
        if (stored.at("format") != segment::formatVersion ||
            stored.at("checksum") != checksumOf(stored.at("snapshot"))) {
            return std::nullopt;
        }
        return stored.at("snapshot").get<Manifest>();
    } catch (const Json::exception&) {
        return std::nullopt;
    }
}

void Manifest::commit(const fs::path& folder) const {
    const Json snapshot = *this;
    writeFileAtomically(folder / manifestName, jsonText({{"format", segment::formatVersion},
                                                         {"checksum", checksumOf(snapshot)},
                                                         {"snapshot", snapshot}},
                                                        1));
    const std::set<std::string> kept = files();
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().filename() != manifestName && !kept.contains(entry.path().filename())) {
            fs::remove_all(entry.path());
        }
    }
}

fs::path lockFileOf(const fs::path& folder) {
    return fs::path(folder).concat(".lock");
}

}  // namespace reckoner::accelerate
