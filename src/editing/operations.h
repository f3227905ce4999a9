#pragma once

#include <map>
#include <memory>
#include <stop_token>
#include <string>

#include "identity/principal.h"

// The life cycle of docs/publishing.md. Each operation blocks, and gives the body of its answer or throws.

namespace reckoner::project {
class Project;
}

namespace reckoner::editing {

struct Call {
    project::Project& project;
    std::shared_ptr<const identity::Principal> principal;
    std::string address;
    /// From the path, as far as it has them.
    std::string kind;
    std::string name;
    std::string version;
    std::map<std::string, std::string> parameters;
    std::string body;
    std::stop_token stop;
};

using Operation = std::string (*)(const Call&);

// reading.cpp
std::string listResources(const Call& call);
/// For admins alone: it asks no one's right to read.
std::string listGrants(const Call& call);
std::string getResource(const Call& call);
std::string listDependents(const Call& call);
std::string listVersions(const Call& call);
std::string getVersion(const Call& call);
std::string compare(const Call& call);

// drafting.cpp
std::string getDraft(const Call& call);
std::string putDraft(const Call& call);
std::string deleteDraft(const Call& call);
std::string preview(const Call& call);

// changing.cpp
std::string publish(const Call& call);
std::string rollBack(const Call& call);
std::string archive(const Call& call);
std::string restore(const Call& call);
std::string settle(const Call& call);

}  // namespace reckoner::editing
