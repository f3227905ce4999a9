#pragma once

#include <cstddef>
#include <functional>

namespace reckoner::segment {

/// Calls `work(i)` for each i below `count`, with the help of standing threads if the machine is otherwise
/// idle. The caller takes whatever they do not, so it never waits for one to start.
void shareWithSpareCores(size_t count, const std::function<void(size_t)>& work);

}  // namespace reckoner::segment
