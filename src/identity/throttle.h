#pragma once

#include <chrono>

#include "base/error.h"
#include "store/database.h"

namespace reckoner::identity {

struct Throttled : Error {
    explicit Throttled(std::chrono::seconds span)
        : Error(Fault::Overloaded, "too many wrong passwords: try again in {} s", span.count()), wait(span) {}

    std::chrono::seconds wait;
};

/// Counts one try at a password, in the catalog, against its name and its address. Where the user has signed
/// in before, tries are counted apart, so that strangers elsewhere cannot keep them out.
class Throttle {
public:
    Throttle(std::string_view name, const std::string& address);

    /// Throws Throttled if it comes too soon. It only reads.
    void check(store::Transaction& transaction) const;
    /// Counts it as wrong beforehand, so that tries made together do not slip through. Throws Throttled.
    void count(store::Transaction& transaction);
    /// Another system is down, and a whole office's tries must not use up its address.
    void spareAddress(store::Transaction& transaction) const;
    /// They have proved who they are, with or without a try having been counted.
    void succeed(store::Transaction& transaction) const;

    /// Whether someone of this name has signed in lately, from anywhere.
    [[nodiscard]] bool knowsName(store::Transaction& transaction) const;

private:
    struct Standing;

    /// Throws Throttled.
    Standing judge(store::Transaction& transaction, int64_t now) const;
    [[nodiscard]] std::string nameCounter(bool atOwnPlace) const;
    [[nodiscard]] std::string addressCounter(bool atOwnPlace) const {
        return (atOwnPlace ? "users at " : "address ") + place_;
    }

    std::string key_;
    std::string place_;
    std::optional<bool> countedAtOwnPlace_;
};

}  // namespace reckoner::identity
