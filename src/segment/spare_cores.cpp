#include "segment/spare_cores.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "base/parallel.h"

namespace reckoner::segment {
namespace {

/// Helps one caller at a time. A second caller means that the cores have other work.
class SpareCores {
public:
    SpareCores() {
        constexpr unsigned mostHelpers = 15;  // beyond that, memory is the limit
        for (unsigned i = std::min(coreCount() - 1, mostHelpers); i > 0; --i) {
            helpers_.emplace_back([this](const std::stop_token& stop) { help(stop); });
        }
    }

    void run(SharedLoop& loop) {
        const bool alone = callers_++ == 0;
        if (alone) {
            offer(&loop);
            offered_.notify_all();
        }
        loop.drain();
        if (alone) {
            offer(nullptr);
            while (helping_ > 0) {  // at most one step each is left, which is shorter than a sleep
                std::this_thread::yield();
            }
        }
        --callers_;
    }

private:
    void offer(SharedLoop* loop) {
        const std::scoped_lock lock(mutex_);
        loop_ = loop;
    }

    void help(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (offered_.wait(lock, stop, [&] { return loop_ != nullptr && !loop_->isTaken(); })) {
            SharedLoop* loop = loop_;
            ++helping_;
            lock.unlock();
            loop->drain();
            --helping_;
            lock.lock();
        }
    }

    std::atomic<unsigned> callers_ = 0;
    std::atomic<unsigned> helping_ = 0;
    std::mutex mutex_;
    std::condition_variable_any offered_;
    SharedLoop* loop_ = nullptr;
    std::vector<std::jthread> helpers_;
};

}  // namespace

void shareWithSpareCores(size_t count, const std::function<void(size_t)>& work) {
    static SpareCores cores;
    SharedLoop loop(count, work);
    cores.run(loop);
    loop.rethrow();
}

}  // namespace reckoner::segment
