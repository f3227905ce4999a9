#include "identity/principal.h"

#include "base/text.h"

namespace reckoner::identity {

std::string_view roleName(Role role) {
    switch (role) {
        case Role::Viewer:
            return "viewer";
        case Role::Editor:
            return "editor";
        case Role::Admin:
            return "admin";
    }
    std::unreachable();
}

std::optional<Role> roleNamed(std::string_view name) {
    for (const Role role : {Role::Viewer, Role::Editor, Role::Admin}) {
        if (equalIgnoringAsciiCase(name, roleName(role))) {
            return role;
        }
    }
    return std::nullopt;
}

}  // namespace reckoner::identity
