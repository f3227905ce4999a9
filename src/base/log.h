#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include "base/json.h"

namespace reckoner {

enum class LogLevel { Info, Warning, Error };

using LogFields = std::initializer_list<std::pair<std::string_view, Json>>;

/// Until this is called, events are dropped: commands report through their own output.
void startLogging(LogLevel least);
/// Writes out what is queued, and drops later events.
void stopLogging();

/// Queues one JSON line for standard error. Never waits for the reader.
void logEvent(LogLevel level, std::string_view event, LogFields fields = {});

}  // namespace reckoner
