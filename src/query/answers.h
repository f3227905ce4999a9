#pragma once

#include "query/result_cache.h"
#include "query/route.h"

// These run a route and write its result. They throw DataChanged as `runOnEngine` does.

namespace reckoner::query {

CachedPage readPage(const Route& route, const accelerate::RunContext& context);

/// Completes a page with its `meta`.
Answer pageAnswer(CachedPage page, const ServedReport& served, std::string_view servedBy,
                  std::chrono::nanoseconds elapsed);

using WriterFactory = std::function<std::unique_ptr<format::Writer>(std::vector<format::Column>)>;

/// Makes the writer only once there are rows for it or they have ended, so that an early failure writes
/// nothing.
Answer streamRows(const Route& route, const WriterFactory& makeWriter, const accelerate::RunContext& context);

Answer listingOf(const Publication& publication);

}  // namespace reckoner::query
