#pragma once

#include <functional>

#include "base/json.h"
#include "base/time.h"
#include "plan/query.h"

namespace reckoner::semantic {

struct CriterionField {
    std::string_view id;
    size_t column;
    const Type& type;
};

/// Finds the field that a criterion names, or throws.
using FieldFinder = std::function<CriterionField(const Json& criterion)>;

/// Reads a request's list of criteria. Throws Fault::InvalidRequest.
plan::Filter readCriteria(std::span<const Json> criteria, const FieldFinder& findField, const TimeZone& zone);

}  // namespace reckoner::semantic
