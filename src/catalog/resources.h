#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <variant>

#include "catalog/diagnostics.h"
#include "source/file_spec.h"

// Resources as they were written: the right shape, but not yet checked for meaning.

namespace reckoner::catalog {

struct FieldSpec {
    Text name;
    Text column;
    std::optional<std::string> label;
    std::optional<Text> id;
};

struct DatasetSpec {
    std::optional<Text> id;
    source::FileSpec files;
    Location pathAt;
    std::vector<Text> key;
    std::optional<Text> time;
    std::vector<FieldSpec> fields;
    std::optional<std::chrono::milliseconds> refresh;
};

struct FunctionSpec {
    std::vector<Text> parameters;
    Text sql;
};

struct ScanSpec {
    Text dataset;
    Text alias;
};

struct JoinSpec {
    ScanSpec scan;
    bool keepsUnmatched = true;
    Text condition;
};

struct ColumnSpec {
    /// A field, or the name of a computed column.
    Text name;
    std::optional<Text> sql;
    std::optional<std::string> label;
};

struct OrderSpec {
    Text field;
    bool descending = false;
};

struct ReportSpec {
    ScanSpec from;
    std::vector<JoinSpec> joins;
    std::optional<Text> where;
    /// Empty for all fields of `from`.
    std::vector<ColumnSpec> columns;
    std::optional<std::vector<ColumnSpec>> criteriaFields;
    std::vector<OrderSpec> orderBy;
    bool accelerate = true;
};

/// In the order of Resource::spec.
enum class ResourceKind { Dataset, Function, Report };

std::string_view kindName(ResourceKind kind);

struct ResourceKey {
    ResourceKind kind;
    std::string name;

    auto operator<=>(const ResourceKey&) const = default;
};

struct Resource {
    Text name;
    std::optional<std::string> label;
    /// `access.rows`
    std::optional<Text> rowPolicy;
    std::variant<DatasetSpec, FunctionSpec, ReportSpec> spec;
    /// What is wrong with its shape. The rest is filled as far as it could be.
    Diagnostics problems;

    [[nodiscard]] ResourceKey key() const {
        return {.kind = static_cast<ResourceKind>(spec.index()), .name = name.value};
    }
};

using ResourcePtr = std::shared_ptr<const Resource>;
using Resources = std::map<ResourceKey, ResourcePtr>;

/// The resources of one YAML file.
struct ResourceFile {
    std::vector<ResourcePtr> resources;
    /// Problems that belong to no one resource. With any, the file may hold more than `resources`.
    Diagnostics problems;
};

ResourceFile readResources(const std::string& file, const std::string& content);

}  // namespace reckoner::catalog
