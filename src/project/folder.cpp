#include "project/folder.h"

#include <sys/stat.h>

#include "base/text.h"

namespace reckoner::project {

Folder::Folder(const fs::path& path) {
    std::error_code problem;
    path_ = fs::canonical(path, problem);
    if (problem || !fs::is_directory(path_)) {
        throw Error(Fault::NotFound, "{} is not a project's folder: {}", path.native(),
                    problem ? problem.message() : "it is a file");
    }
}

fs::path Folder::state() const {
    fs::path folder = path_ / ".reckoner";
    if (::mkdir(folder.c_str(), 0700) == 0) {
        writeFileAtomically(folder / ".gitignore", "*\n");
    } else if (errno != EEXIST) {
        throwSystemError("create", folder.native());
    }
    return folder;
}

std::string Folder::settingsText() const {
    return readFileIfPresent(path_ / catalog::settingsFile).value_or("");
}

std::vector<std::string> Folder::yamlFiles() const {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
        if (std::error_code gone; isYamlName(entry.path().filename().native()) && !entry.is_directory(gone)) {
            names.push_back(entry.path().filename());
        }
    }
    std::ranges::sort(names);
    return names;
}

bool isYamlName(std::string_view name) {
    const std::string lower = asciiLower(name);
    return !name.starts_with('.') && (lower.ends_with(".yaml") || lower.ends_with(".yml"));
}

void failOn(const catalog::Diagnostics& problems) {
    std::vector<std::string> lines;
    for (const catalog::Diagnostic& problem : std::set(problems.begin(), problems.end())) {
        lines.push_back(problem.text());
    }
    if (!lines.empty()) {
        throw Error(problems.front().fault, "{}", join(lines, "\n"));
    }
}

}  // namespace reckoner::project
