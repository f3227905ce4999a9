#include "source/remote/storage_settings.h"

#include "base/text.h"

namespace reckoner::source {

std::string StorageSettings::text(std::string_view key) const {
    const auto found = settings_.find(key);
    const std::string_view value =
        found == settings_.end() || found->second.empty() ? "" : trim(found->second[0]);
    if (std::ranges::any_of(value, [](unsigned char c) { return c < ' '; })) {
        throw Error(Fault::InvalidProject, "`{}` must be one line of text", key);
    }
    return std::string(value);
}

std::optional<bool> StorageSettings::flag(std::string_view key) const {
    const std::string value = asciiLower(text(key));
    if (!value.empty() && value != "true" && value != "false") {
        throw Error(Fault::InvalidProject, "`{}` must be true or false", key);
    }
    return value.empty() ? std::nullopt : std::optional(value == "true");
}

fs::path StorageSettings::file(std::string_view key) const {
    const std::string name = text(key);
    return name.empty() ? fs::path() : fs::absolute(context_.projectFolder / name);
}

std::vector<Url> StorageSettings::urls(std::string_view key, std::string_view example) const {
    const auto found = settings_.find(key);
    std::vector<Url> urls;
    for (const std::string& written :
         found == settings_.end() ? std::span<const std::string>() : found->second) {
        const auto url = Url::parse(std::string(trim(written)));
        if (!url || url->hadMore) {
            urls.clear();
            break;
        }
        urls.push_back(*url);
    }
    if (urls.empty()) {
        throw Error(Fault::InvalidProject,
                    "`{}` must be an http or https address with no user or query, such as {}", key, example);
    }
    return urls;
}

void StorageSettings::requireBothOrNeither(std::string_view one, std::string_view other) const {
    if (text(one).empty() != text(other).empty()) {
        throw Error(Fault::InvalidProject, "`{}` and `{}` go together: set both or neither", one, other);
    }
}

}  // namespace reckoner::source
