#pragma once

#include "accelerate/manifest.h"
#include "accelerate/target.h"

namespace reckoner::accelerate {

struct PlannedPart {
    Part part;
    Pieces pieces;
    duck::Statement sql;
};

struct PartPlan {
    std::vector<Part> reused;
    std::vector<PlannedPart> missing;
};

/// Keeps the earlier parts that are still right, and groups the pieces that are left into new ones.
PartPlan planParts(const Target& target, std::span<const Part> earlier);

}  // namespace reckoner::accelerate
