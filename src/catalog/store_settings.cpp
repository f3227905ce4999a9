#include "catalog/store_settings.h"

#include "source/database/account.h"
#include "store/database.h"

namespace reckoner::catalog {
namespace {

CatalogSettings readCatalog(MapReader& keys) {
    constexpr auto types = std::to_array<std::string_view>({"sqlite", "mysql", "postgres"});
    const auto type = keys.requiredText("type").value.empty() ? std::nullopt : keys.choice("type", types);
    if (!type) {
        keys.ignoreOtherKeys();
    }
    CatalogSettings catalog{.type = std::string(types.at(type.value_or(0)))};
    if (catalog.type == "sqlite") {
        return catalog;
    }
    const size_t problemsBefore = keys.diagnostics().size();
    for (const source::Setting& setting : source::db::accountSettings) {
        if (const Node* value = keys.find(setting.key)) {
            catalog.account.emplace(setting.key, keys.withSecrets(*value, setting.key));
        } else if (setting.required) {
            keys.note(keys.at(), std::format("a catalog of type {} needs `{}`", catalog.type, setting.key));
        }
    }
    try {
        if (keys.diagnostics().size() == problemsBefore) {
            store::Database::checkSettings({.type = catalog.type, .settings = catalog.account});
        }
    } catch (const Error& error) {
        keys.note(keys.at(), error.what());
    }
    return catalog;
}

/// A slip such as `400 m` would erase the log for good.
std::optional<std::chrono::milliseconds> parseKeep(std::string_view text) {
    const auto keep = parseDuration(text);
    return keep >= std::chrono::days(1) ? keep : std::nullopt;
}

}  // namespace

void readStoreSettings(MapReader& keys, Settings& settings) {
    if (const Node* node = keys.find("catalog")) {
        MapReader catalogKeys(*node, "`catalog`", keys.diagnostics());
        settings.catalog = readCatalog(catalogKeys);
    }
    if (const Node* node = keys.find("audit")) {
        MapReader auditKeys(*node, "`audit`", keys.diagnostics());
        settings.auditKeep = auditKeys.parsed("keep", "a day or more, such as 400 days", parseKeep)
                                 .value_or(settings.auditKeep);
        settings.auditReserve = auditKeys.byteSize("reserve", 0).value_or(settings.auditReserve);
    }
}

}  // namespace reckoner::catalog
