#include "base/parallel.h"

#include <sched.h>

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace reckoner {

unsigned coreCount() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<unsigned>(CPU_COUNT(&allowed))
                                                               : std::thread::hardware_concurrency();
}

void forEachInParallel(size_t count, size_t threads, const std::function<void(size_t)>& work) {
    std::atomic<size_t> next = 0;
    std::once_flag failed;
    std::exception_ptr failure;
    const auto drain = [&] {
        try {
            for (size_t i = next++; i < count; i = next++) {
                work(i);
            }
        } catch (...) {
            next = count;
            std::call_once(failed, [&failure, thrown = std::current_exception()] { failure = thrown; });
        }
    };
    {
        std::vector<std::jthread> helpers;
        for (size_t i = 1; i < std::min(count, threads); ++i) {
            helpers.emplace_back(drain);
        }
        drain();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

}  // namespace reckoner
