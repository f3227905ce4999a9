#include "query/lane.h"

namespace reckoner::query {

Lane::Lane(size_t threads, size_t mostQueued) : mostQueued_(mostQueued) {
    for (size_t i = 0; i < threads; ++i) {
        threads_.emplace_back([this] { work(); });
    }
}

Lane::~Lane() {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    ready_.notify_all();
}

bool Lane::submit(Task task) {
    {
        const std::scoped_lock lock(mutex_);
        if (tasks_.size() >= mostQueued_) {
            return false;
        }
        tasks_.push_back(std::move(task));
    }
    ready_.notify_one();
    return true;
}

size_t Lane::queued() const {
    const std::scoped_lock lock(mutex_);
    return tasks_.size();
}

void Lane::work() {
    while (true) {
        std::unique_lock lock(mutex_);
        ready_.wait(lock, [&] { return closing_ || !tasks_.empty(); });
        if (tasks_.empty()) {
            return;
        }
        const Task task = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();
        task();
    }
}

}  // namespace reckoner::query
