#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace reckoner {

using Int128 = __int128;
using UInt128 = unsigned __int128;

constexpr Int128 maxNumber = std::numeric_limits<Int128>::max();
constexpr Int128 minNumber = std::numeric_limits<Int128>::min();

/// 10^exponent, for 0 to 38.
constexpr Int128 powerOfTen(int exponent) {
    Int128 power = 1;
    for (int i = 0; i < exponent; ++i) {
        power *= 10;
    }
    return power;
}

template <typename T>
constexpr T floorDivide(T dividend, T positiveDivisor) {
    return (dividend / positiveDivisor) - (dividend % positiveDivisor < 0 ? 1 : 0);
}

/// Maps doubles onto integers in SQL's order: −0 equals 0, and NaN equals itself and is greatest.
inline int64_t numberOfDouble(double value) {
    if (std::isnan(value)) {
        return std::bit_cast<int64_t>(std::numeric_limits<double>::quiet_NaN());
    }
    const auto magnitude = std::bit_cast<int64_t>(std::fabs(value));
    return value < 0 ? -magnitude : magnitude;
}

inline double doubleOfNumber(Int128 number) {
    const auto narrow = static_cast<int64_t>(number);
    return narrow < 0 ? -std::bit_cast<double>(-narrow) : std::bit_cast<double>(narrow);
}

/// Where a written value falls among the values that a type can hold. The two are equal when the type
/// holds it exactly: 10.005 on a two-place decimal has floor 10.00 and ceiling 10.01.
struct Placement {
    Int128 floor = 0;
    Int128 ceiling = 0;
};

/// Places decimal text ("-12.5", "1e30") among multiples of 10^-scale. Beyond 38 digits, it lies just
/// outside every value.
std::optional<Placement> placeDecimal(std::string_view text, int scale);

/// Appends number × 10^-scale with exactly `scale` digits after the point.
void appendDecimal(std::string& out, Int128 number, int scale);

/// Appends the shortest text that reads back the same, or NaN, Infinity or -Infinity.
void appendDouble(std::string& out, double value);
std::optional<double> parseDouble(std::string_view text);

}  // namespace reckoner
