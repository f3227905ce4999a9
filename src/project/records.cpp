#include "project/records.h"

namespace reckoner::project {
namespace {

catalog::Settings faultlessSettings(const Folder& folder) {
    catalog::Diagnostics problems;
    catalog::Settings settings = catalog::readSettings(folder.settingsText(), problems);
    failOn(problems);
    return settings;
}

store::Database::Options databaseOptions(const Folder& folder, const catalog::Settings* settings) {
    if (settings == nullptr) {
        return {.type = ""};
    }
    return {.stateFolder = folder.state(),
            .type = settings->catalog.type,
            .settings = settings->catalog.account,
            .projectFolder = folder.path()};
}

identity::Audit::Options auditOptions(const Folder& folder, const catalog::Settings* settings) {
    if (settings == nullptr) {
        return {.stateFolder = folder.state()};
    }
    return {.stateFolder = folder.state(),
            .keep = settings->auditKeep,
            .timeZone = settings->timeZone,
            .reserveBytes = settings->auditReserve};
}

}  // namespace

Records::Records(const Folder& folder) : Records(folder, faultlessSettings(folder)) {}

Records::Records(const Folder& folder, const catalog::Settings* settings)
    : database(databaseOptions(folder, settings)), audit(database, auditOptions(folder, settings)) {}

}  // namespace reckoner::project
