#include "base/number.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"

namespace reckoner {
namespace {

/// Removes a leading sign, and tells whether it was a minus.
bool takeSign(std::string_view& text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) {
        text.remove_prefix(1);
    }
    return negative;
}

std::optional<int64_t> parseExponent(std::string_view text) {
    constexpr int64_t beyondAnyNumber = 1'000'000'000;
    const bool negative = takeSign(text);
    if (!isDigits(text)) {
        return std::nullopt;
    }
    int64_t exponent = 0;
    for (const char digit : text) {
        exponent = std::min(beyondAnyNumber, (exponent * 10) + (digit - '0'));
    }
    return negative ? -exponent : exponent;
}

/// Places digits × 10^exponent among the integers.
Placement placeMagnitude(std::string_view digits, int64_t exponent) {
    digits.remove_prefix(std::min(digits.size(), digits.find_first_not_of('0')));
    if (digits.empty()) {
        return {};
    }
    const int64_t wholeDigits = std::ssize(digits) + exponent;
    if (wholeDigits > 38) {
        return {.floor = powerOfTen(38), .ceiling = powerOfTen(38) + 1};
    }
    const auto kept = static_cast<size_t>(std::clamp<int64_t>(wholeDigits, 0, std::ssize(digits)));
    Int128 whole = 0;
    for (const char digit : digits.substr(0, kept)) {
        whole = (whole * 10) + (digit - '0');
    }
    whole *= powerOfTen(static_cast<int>(std::max<int64_t>(exponent, 0)));
    const bool exact = digits.find_first_not_of('0', kept) == std::string_view::npos;
    return {.floor = whole, .ceiling = exact ? whole : whole + 1};
}

}  // namespace

std::optional<Placement> placeDecimal(std::string_view text, int scale) {
    const bool negative = takeSign(text);
    const size_t exponentAt = text.find_first_of("eE");
    std::optional<int64_t> exponent =
        exponentAt == std::string_view::npos ? 0 : parseExponent(text.substr(exponentAt + 1));
    std::string digits(text.substr(0, exponentAt));
    if (const size_t point = digits.find('.'); exponent && point != std::string::npos) {
        digits.erase(point, 1);
        *exponent -= static_cast<int64_t>(digits.size() - point);
    }
    if (!exponent || !isDigits(digits)) {
        return std::nullopt;
    }
    const Placement magnitude = placeMagnitude(digits, *exponent + scale);
    return negative ? Placement{.floor = -magnitude.ceiling, .ceiling = -magnitude.floor} : magnitude;
}

void appendDecimal(std::string& out, Int128 number, int scale) {
    if (number < 0) {
        out += '-';
    }
    const UInt128 magnitude = number < 0 ? -static_cast<UInt128>(number) : static_cast<UInt128>(number);
    std::array<char, 40> buffer;
    const char* end = magnitude >> 64 == 0
                          ? std::to_chars(buffer.begin(), buffer.end(), static_cast<uint64_t>(magnitude)).ptr
                          : std::to_chars(buffer.begin(), buffer.end(), magnitude).ptr;
    const std::string_view digits(buffer.data(), end);
    const auto places = static_cast<size_t>(scale);
    if (places == 0) {
        out += digits;
    } else if (digits.size() > places) {
        out += digits.substr(0, digits.size() - places);
        out += '.';
        out += digits.substr(digits.size() - places);
    } else {
        out += "0.";
        out.append(places - digits.size(), '0');
        out += digits;
    }
}

void appendDouble(std::string& out, double value) {
    if (std::isnan(value)) {
        out += "NaN";
    } else if (std::isinf(value)) {
        out += value < 0 ? "-Infinity" : "Infinity";
    } else {
        std::array<char, 32> buffer;
        out.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr);
    }
}

std::optional<double> parseDouble(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace reckoner
