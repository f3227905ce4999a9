#include "catalog/spec_readers.h"

namespace reckoner::catalog {

SourceSpec readSource(MapReader& keys) {
    std::vector<std::string_view> types;
    for (const source::Connector& connector : source::connectors()) {
        types.push_back(connector.type);
    }
    const auto type = keys.requiredText("type").value.empty() ? std::nullopt : keys.choice("type", types);
    if (!type) {
        keys.ignoreOtherKeys();
        return {};
    }
    SourceSpec spec{.connector = &source::connectors()[*type]};
    for (const source::Setting& setting : spec.connector->settings) {
        const std::span<const Node> values = keys.list(setting.key);
        if (values.empty() && setting.required) {
            keys.note(keys.at(),
                      std::format("a source of type {} needs `{}`", spec.connector->type, setting.key));
        } else if (values.size() > 1 && !setting.isList) {
            keys.note(values[1].at, std::format("`{}` takes one value", setting.key));
        }
        for (const Node& value : values) {
            spec.settings[std::string(setting.key)].push_back(keys.withSecrets(value, setting.key));
        }
    }
    return spec;
}

MetadataSpec readMetadata(MapReader& keys) {
    return {.source = keys.requiredText("source"),
            .storage = keys.text("storage"),
            .refresh = keys.duration("refresh"),
            .datasetsSql = keys.requiredText("datasets"),
            .fieldsSql = keys.requiredText("fields")};
}

}  // namespace reckoner::catalog
