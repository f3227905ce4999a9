#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace reckoner::query {

/// Threads with a bounded queue. Destroying it runs what is queued first.
class Lane {
public:
    using Task = std::function<void()>;

    Lane(size_t threads, size_t mostQueued);
    ~Lane();

    /// False if the queue is full.
    bool submit(Task task);
    [[nodiscard]] size_t queued() const;

private:
    void work();

    size_t mostQueued_;
    mutable std::mutex mutex_;
    std::condition_variable ready_;
    std::deque<Task> tasks_;
    bool closing_ = false;
    std::vector<std::jthread> threads_;
};

}  // namespace reckoner::query
