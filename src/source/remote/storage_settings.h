#pragma once

#include "source/remote/url.h"
#include "source/source.h"

namespace reckoner::source {

/// Reads a storage source's settings. One that is not set is empty; one that makes no sense throws
/// Fault::InvalidProject, and never shows its value, which may be a secret.
class StorageSettings {
public:
    StorageSettings(const Settings& settings, const SourceContext& context)
        : settings_(settings), context_(context) {}

    [[nodiscard]] std::string text(std::string_view key) const;
    [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
    /// Relative to the project.
    [[nodiscard]] fs::path file(std::string_view key) const;
    /// At least one.
    [[nodiscard]] std::vector<Url> urls(std::string_view key, std::string_view example) const;
    void requireBothOrNeither(std::string_view one, std::string_view other) const;

private:
    const Settings& settings_;
    const SourceContext& context_;
};

}  // namespace reckoner::source
