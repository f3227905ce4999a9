#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>

namespace reckoner {

/// The cores that this process may use.
unsigned coreCount();

/// The calls `work(i)` for each i below `count`, which any number of threads may share. After a failure no
/// more are started.
class SharedLoop {
public:
    SharedLoop(size_t count, const std::function<void(size_t)>& work) : count_(count), work_(work) {}

    /// Makes calls until all have been taken.
    void drain() noexcept;
    [[nodiscard]] bool isTaken() const { return next_ >= count_; }
    /// Throws the first failure, if any. Call it once every thread has left `drain`.
    void rethrow() const;

private:
    size_t count_;
    const std::function<void(size_t)>& work_;
    std::atomic<size_t> next_ = 0;
    std::once_flag failed_;
    std::exception_ptr failure_;
};

/// Runs such a loop on up to `threads` threads, which it starts.
void forEachInParallel(size_t count, size_t threads, const std::function<void(size_t)>& work);

}  // namespace reckoner
