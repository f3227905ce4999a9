#include "identity/throttle.h"

#include "base/network.h"
#include "base/time.h"
#include "identity/jwt.h"
#include "identity/person.h"

namespace reckoner::identity {
namespace {

constexpr int64_t oneSecond = 1'000'000;
constexpr int64_t oneDay = secondsPerDay * oneSecond;

// After its free tries a name waits a second, then twice as long each time.
constexpr int64_t freeTriesOfAName = 5;
constexpr int64_t longestWait = 900 * oneSecond;
// Many people may share an address, so it gets one try back at each interval.
constexpr int64_t freeTriesOfAnAddress = 30;
constexpr int64_t freeTriesOfAnAddressesUsers = 100;
constexpr int64_t addressInterval = 10 * oneSecond;

constexpr int64_t placeMemory = 90 * oneDay;

struct Tally {
    int64_t tries = 0;
    int64_t at = 0;
};

Tally tallyOf(store::Transaction& transaction, const std::string& counter) {
    const auto rows = transaction.query(
        "SELECT tries, counted_at FROM reckoner_sign_in_tries WHERE counter = ?", {counter});
    return rows.empty() ? Tally() : Tally{.tries = rows.front().number(0), .at = rows.front().number(1)};
}

void clearTally(store::Transaction& transaction, const std::string& counter) {
    transaction.execute("DELETE FROM reckoner_sign_in_tries WHERE counter = ?", {counter});
}

void setTally(store::Transaction& transaction, const std::string& counter, Tally tally) {
    clearTally(transaction, counter);
    transaction.execute("INSERT INTO reckoner_sign_in_tries (counter, tries, counted_at) VALUES (?, ?, ?)",
                        {counter, tally.tries, tally.at});
}

void takeOneOff(store::Transaction& transaction, const std::string& counter) {
    transaction.execute("UPDATE reckoner_sign_in_tries SET tries = tries - 1 WHERE counter = ? AND tries > 0",
                        {counter});
}

int64_t nextTryOfName(Tally tally) {
    constexpr int64_t mostDoublings = 20;
    const int64_t doublings = std::min(tally.tries - freeTriesOfAName, mostDoublings);
    return doublings < 0 ? 0 : tally.at + std::min(oneSecond << doublings, longestWait);
}

Tally drained(Tally tally, int64_t now) {
    const int64_t returned = std::max<int64_t>(now - tally.at, 0) / addressInterval;
    return returned >= tally.tries
               ? Tally{.at = now}
               : Tally{.tries = tally.tries - returned, .at = tally.at + (returned * addressInterval)};
}

void refuseBefore(int64_t allowed, int64_t now) {
    if (now < allowed) {
        throw Throttled(std::chrono::ceil<std::chrono::seconds>(std::chrono::microseconds(allowed - now)));
    }
}

}  // namespace

Throttle::Throttle(std::string_view name, const std::string& address) : key_(nameKey(name)) {
    const auto network = Network::parse(address);
    place_ = network ? network->subscriber().text() : "";
}

// What is typed as a name may be a password, so too little of its digest is kept to test guesses against.
std::string Throttle::nameCounter(bool atOwnPlace) const {
    constexpr size_t keptDigits = 6;
    return atOwnPlace ? std::format("user {} at {}", digestOf(key_), place_)
                      : "name " + digestOf(key_).substr(0, keptDigits);
}

struct Throttle::Standing {
    bool atOwnPlace = false;
    int64_t triesOfName = 0;
    int64_t triesOfAddress = 0;
    int64_t addressCountedAt = 0;
};

Throttle::Standing Throttle::judge(store::Transaction& transaction, int64_t now) const {
    const bool atOwnPlace =
        !transaction
             .query(
                 "SELECT 1 FROM reckoner_sign_in_places WHERE user_key = ? AND address = ? AND used_at > ?",
                 {key_, place_, now - placeMemory})
             .empty();
    const Tally ofName = tallyOf(transaction, nameCounter(atOwnPlace));
    const Tally ofAddress = drained(tallyOf(transaction, addressCounter(atOwnPlace)), now);
    const int64_t freeTries = atOwnPlace ? freeTriesOfAnAddressesUsers : freeTriesOfAnAddress;
    const int64_t nextOfAddress = ofAddress.tries < freeTries ? 0 : ofAddress.at + addressInterval;
    refuseBefore(std::max(nextTryOfName(ofName), nextOfAddress), now);
    return {.atOwnPlace = atOwnPlace,
            .triesOfName = ofName.tries,
            .triesOfAddress = ofAddress.tries,
            .addressCountedAt = ofAddress.at};
}

void Throttle::check(store::Transaction& transaction) const {
    judge(transaction, microsecondsNow());
}

void Throttle::count(store::Transaction& transaction) {
    const int64_t now = microsecondsNow();
    transaction.execute("DELETE FROM reckoner_sign_in_tries WHERE counted_at < ?", {now - oneDay});
    const Standing before = judge(transaction, now);
    setTally(transaction, nameCounter(before.atOwnPlace), {.tries = before.triesOfName + 1, .at = now});
    setTally(transaction, addressCounter(before.atOwnPlace),
             {.tries = before.triesOfAddress + 1, .at = before.addressCountedAt});
    countedAtOwnPlace_ = before.atOwnPlace;
}

void Throttle::spareAddress(store::Transaction& transaction) const {
    if (countedAtOwnPlace_) {
        takeOneOff(transaction, addressCounter(*countedAtOwnPlace_));
    }
}

void Throttle::succeed(store::Transaction& transaction) const {
    const int64_t now = microsecondsNow();
    spareAddress(transaction);
    clearTally(transaction, nameCounter(true));
    if (countedAtOwnPlace_ != true) {
        clearTally(transaction, nameCounter(false));
    }
    transaction.execute(
        "DELETE FROM reckoner_sign_in_places WHERE (user_key = ? AND address = ?) OR used_at < ?",
        {key_, place_, now - placeMemory});
    transaction.execute("INSERT INTO reckoner_sign_in_places (user_key, address, used_at) VALUES (?, ?, ?)",
                        {key_, place_, now});
}

bool Throttle::knowsName(store::Transaction& transaction) const {
    return !transaction.query("SELECT 1 FROM reckoner_sign_in_places WHERE user_key = ?", {key_}).empty();
}

}  // namespace reckoner::identity
