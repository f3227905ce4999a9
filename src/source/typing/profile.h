#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace reckoner::source {

/// What a file says about a value, beside its text.
enum class Origin : uint8_t {
    /// Nothing that can be trusted, as in CSV.
    Untyped,
    /// That it is text, in a format that has numbers too. It may still be a date.
    String,
    Number,
    Boolean,
    /// A whole line of a text file.
    Line,
    Folder,
    /// A JSON array of scalars. Its items are added apart.
    List,
    /// Any other JSON array, or an object.
    Nested,
};

using Traits = uint64_t;

/// What may be true of a value. A column has a trait if all its values do. The traits that are indented
/// under others mean something only while one of those holds.
namespace trait {
// clang-format off
constexpr Traits scalar             = 1ULL << 0;
constexpr Traits list               = 1ULL << 1;
constexpr Traits nested             = 1ULL << 2;   // a list or an object
constexpr Traits pointNumber        = 1ULL << 3;
constexpr Traits commaNumber        = 1ULL << 4;
constexpr Traits   markFree         = 1ULL << 5;   // the same number under either mark
constexpr Traits   finite           = 1ULL << 6;
constexpr Traits   quantity         = 1ULL << 7;   // no leading zero, and no card number
constexpr Traits   unlikeCode       = 1ULL << 8;
constexpr Traits   unadorned        = 1ULL << 9;
constexpr Traits   fitsInt64        = 1ULL << 10;
constexpr Traits   fitsDouble       = 1ULL << 11;
constexpr Traits   nonFinite        = 1ULL << 12;
constexpr Traits   likeAddress      = 1ULL << 13;  // 192.168.100.200
constexpr Traits flag               = 1ULL << 14;  // yes, n, 1 and so on
constexpr Traits   boolean          = 1ULL << 15;  // true or false
constexpr Traits time               = 1ULL << 16;
constexpr Traits isoMoment          = 1ULL << 17;
constexpr Traits firstPattern       = 1ULL << 32;  // and one more for each of datePatterns
constexpr Traits   dateOnly         = 1ULL << 18;
constexpr Traits   midnight         = 1ULL << 19;
constexpr Traits   zoned            = 1ULL << 20;
constexpr Traits   unzoned          = 1ULL << 21;
constexpr Traits   wholeMicros      = 1ULL << 22;
constexpr Traits   inNanosRange     = 1ULL << 23;
constexpr Traits   dayEqualsMonth   = 1ULL << 24;
constexpr Traits tidy               = 1ULL << 25;  // not blank, and with no spaces around it
constexpr Traits canonical          = 1ULL << 26;  // a folder's integer or date, as it would be printed
// clang-format on

constexpr Traits pattern(size_t index) {
    return firstPattern << index;
}
}  // namespace trait

/// A value to show in a message.
struct Witness {
    uint64_t line = 0;
    std::string value;
    /// Those that it was the first to break.
    Traits traits = 0;

    auto members(this auto& self) { return std::tie(self.line, self.value, self.traits); }
};

/// The most digits that a column's numbers have, read with one decimal mark.
struct Digits {
    int whole = 0;
    int scale = 0;
    int neededScale = 0;

    auto members(this auto& self) { return std::tie(self.whole, self.scale, self.neededScale); }
};

/// Which types and spellings fit every value of a column, and the first value that rules out each.
class Profile {
public:
    /// `text` is not null.
    void add(std::string_view text, Origin origin, uint64_t line);
    /// An item of the list that is added next.
    void addItem(std::string_view text, Origin origin, uint64_t line);
    /// Takes in another file's values, but not its witnesses.
    void merge(const Profile& other);

    [[nodiscard]] bool isEmpty() const { return origins_ == 0; }
    [[nodiscard]] bool has(Traits all) const { return (broken_ & all) == 0; }
    [[nodiscard]] bool hasAny(Traits some) const { return (~broken_ & some) != 0; }
    [[nodiscard]] bool saw(Origin origin) const { return (origins_ >> static_cast<int>(origin) & 1) != 0; }
    [[nodiscard]] bool sawClock(size_t pattern) const { return (clocks_ >> pattern & 1) != 0; }
    [[nodiscard]] const Digits& digits(char mark) const { return mark == '.' ? point_ : comma_; }
    /// In the order of their lines. Values that set a record of `digits` are among them.
    [[nodiscard]] const std::vector<Witness>& witnesses() const { return witnesses_; }

    auto members(this auto& self) {
        return std::tie(self.broken_, self.origins_, self.clocks_, self.point_, self.comma_, self.witnesses_);
    }

private:
    // Each returns the traits that the text lacks.
    Traits examineScalar(std::string_view text, Origin origin);
    Traits examineNumber(std::string_view text, Origin origin);
    Traits examinePatterns(std::string_view text);
    void note(Traits lacking, std::string_view text, uint64_t line);

    Traits broken_ = 0;
    uint8_t origins_ = 0;
    uint8_t clocks_ = 0;
    Digits point_;
    Digits comma_;
    std::vector<Witness> witnesses_;
    bool setRecord_ = false;
};

/// Every trait that says a value is a date, in any spelling.
Traits dateTraits();

}  // namespace reckoner::source
