#pragma once

#include <cstddef>
#include <functional>

namespace reckoner {

/// The cores that this process may use.
unsigned coreCount();

/// Calls `work(i)` for each i below `count`, on up to `threads` threads. After a failure no more are
/// started, and the first failure is thrown.
void forEachInParallel(size_t count, size_t threads, const std::function<void(size_t)>& work);

}  // namespace reckoner
