#include "catalog/resources.h"

#include <array>

#include "catalog/spec_readers.h"

namespace reckoner::catalog {
namespace {

constexpr auto resourceKinds = std::to_array<std::string_view>({"dataset", "function", "report"});

// An empty `access` is refused, since it is likelier a policy that lost its indentation than a wish for none.
std::optional<Text> readRowPolicy(MapReader& resource) {
    const Node* access = resource.find("access");
    if (access == nullptr) {
        if (resource.has("access")) {
            resource.note(resource.at(), "`access` needs `rows`, indented below it");
        }
        return std::nullopt;
    }
    Text rows = MapReader(*access, "`access`", resource.diagnostics()).requiredText("rows");
    return rows.value.empty() ? std::nullopt : std::optional(std::move(rows));
}

std::optional<Resource> readResource(const Node& document, Diagnostics& problems) {
    MapReader keys(document, "a resource", problems);
    const auto kind =
        keys.requiredText("kind").value.empty() ? std::nullopt : keys.choice("kind", resourceKinds);
    if (!kind) {
        keys.ignoreOtherKeys();
        return std::nullopt;
    }
    Resource resource{.name = keys.requiredText("name"), .label = keys.text("label").transform(valueOf)};
    switch (static_cast<ResourceKind>(*kind)) {
        case ResourceKind::Dataset:
            resource.spec = readDataset(keys);
            resource.rowPolicy = readRowPolicy(keys);
            break;
        case ResourceKind::Function:
            resource.spec =
                FunctionSpec{.parameters = keys.texts("parameters"), .sql = keys.requiredText("sql")};
            break;
        case ResourceKind::Report:
            resource.spec = readReport(keys);
            resource.rowPolicy = readRowPolicy(keys);
            break;
    }
    return resource.name.value.empty() ? std::nullopt : std::optional(std::move(resource));
}

}  // namespace

std::string_view kindName(ResourceKind kind) {
    return resourceKinds.at(static_cast<size_t>(kind));
}

ResourceFile readResources(const std::string& file, const std::string& content) {
    ResourceFile found;
    for (const Node& document : parseYaml(file, content, found.problems)) {
        const bool several = document.shape == Node::Shape::List || document.shape == Node::Shape::Nothing;
        for (const Node& node : several ? std::span(document.items) : std::span(&document, 1)) {
            Diagnostics problems;
            auto resource = readResource(node, problems);
            // Without the line between them, two resources read as one with repeated keys.
            if (!resource || std::ranges::count(node.keys, "kind", &Text::value) > 1) {
                found.problems.append_range(problems);
                continue;
            }
            resource->problems = std::move(problems);
            found.resources.push_back(std::make_shared<const Resource>(std::move(*resource)));
        }
    }
    return found;
}

}  // namespace reckoner::catalog
