#include "query/result_cache.h"

namespace reckoner::query {

std::shared_ptr<const CachedPage> ResultCache::find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto place = places_.find(key);
    if (place == places_.end()) {
        return nullptr;
    }
    entries_.splice(entries_.begin(), entries_, place->second);
    return place->second->page;
}

void ResultCache::add(std::string key, const CachedPage& page) {
    constexpr size_t bookkeepingBytes = 256;
    const size_t size = key.capacity() + page.json.size() + bookkeepingBytes;
    if (size > mostBytes_ / 16) {
        return;
    }
    auto copy = std::make_shared<const CachedPage>(page);
    const std::scoped_lock lock(mutex_);
    if (places_.contains(key)) {
        return;
    }
    entries_.push_front({.key = std::move(key), .page = std::move(copy), .bytes = size});
    places_[entries_.front().key] = entries_.begin();
    for (bytes_ += size; bytes_ > mostBytes_; entries_.pop_back()) {
        bytes_ -= entries_.back().bytes;
        places_.erase(entries_.back().key);
    }
}

size_t ResultCache::bytes() const {
    const std::scoped_lock lock(mutex_);
    return bytes_;
}

}  // namespace reckoner::query
