#pragma once

#include "starter/field_profile.h"

namespace reckoner::starter {

/// A guess, from their names and values, at what a dataset's fields are good for.
struct FieldRoles {
    std::optional<FieldProfile> time;
    /// The most telling come first.
    std::vector<FieldProfile> dimensions;
    /// Text that is worth no chart unasked, but that someone may group by, such as customers' names.
    std::vector<FieldProfile> spareDimensions;
    std::vector<FieldProfile> summed;
    std::vector<FieldProfile> averaged;
};

FieldRoles guessRoles(std::span<const FieldProfile> fields);

}  // namespace reckoner::starter
