#pragma once

#include <map>
#include <string>
#include <vector>

namespace reckoner::identity {

enum class Role { Viewer, Editor, Admin };

/// Who is asking.
struct Principal {
    std::string name;
    Role role = Role::Viewer;
    /// Each attribute has at least one value.
    std::map<std::string, std::vector<std::string>, std::less<>> attributes;
};

}  // namespace reckoner::identity
