#include "base/parallel.h"

#include <sched.h>

#include <thread>
#include <vector>

namespace reckoner {

unsigned coreCount() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<unsigned>(CPU_COUNT(&allowed))
                                                               : std::thread::hardware_concurrency();
}

void SharedLoop::drain() noexcept {
    try {
        for (size_t i = next_++; i < count_; i = next_++) {
            work_(i);
        }
    } catch (...) {
        next_ = count_;
        std::call_once(failed_, [this] { failure_ = std::current_exception(); });
    }
}

void SharedLoop::rethrow() const {
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void forEachInParallel(size_t count, size_t threads, const std::function<void(size_t)>& work) {
    SharedLoop loop(count, work);
    {
        std::vector<std::jthread> helpers;
        for (size_t i = 1; i < std::min(count, threads); ++i) {
            helpers.emplace_back([&loop] { loop.drain(); });
        }
        loop.drain();
    }
    loop.rethrow();
}

}  // namespace reckoner
