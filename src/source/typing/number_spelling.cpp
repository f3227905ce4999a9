#include "source/typing/number_spelling.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>

#include "base/number.h"
#include "base/text.h"

namespace reckoner::source {
namespace {

/// No type holds a number that takes more characters to write.
constexpr size_t longestNumber = 400;

class NumberScanner {
public:
    NumberScanner(std::string_view text, char mark) : rest_(text), mark_(mark) {}

    std::optional<WrittenNumber> scan() {
        takeSign();
        if (!rest_.empty() && rest_.front() > '9') {
            return nonFinite();
        }
        if (!takeWhole()) {
            return std::nullopt;
        }
        int point = count_;
        if (take({&mark_, 1}) && takeDigits() == 0) {
            return std::nullopt;
        }
        if (count_ == 0 || (!rest_.empty() && !takeExponent(point))) {
            return std::nullopt;
        }
        measure(point);
        return number_;
    }

private:
    bool take(std::string_view prefix) {
        const bool found = !rest_.empty() && rest_.front() == prefix.front() && rest_.starts_with(prefix);
        rest_.remove_prefix(found ? prefix.size() : 0);
        return found;
    }

    int takeDigits() {
        const int before = count_;
        for (; !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9'; rest_.remove_prefix(1)) {
            digits_[count_++] = rest_.front();
        }
        return count_ - before;
    }

    void takeSign() {
        if (take("+")) {
            number_.codeLike = true;
        } else if (take("-")) {
            negative_ = true;
        } else if (take("−")) {
            negative_ = number_.adorned = true;
        } else if (rest_.ends_with('-') || (rest_.ends_with(')') && take("("))) {
            rest_.remove_suffix(1);
            negative_ = number_.adorned = number_.codeLike = true;
        }
    }

    std::optional<WrittenNumber> nonFinite() {
        const auto spells = [&](std::string_view word) { return equalIgnoringAsciiCase(rest_, word); };
        if (number_.adorned || !(spells("nan") || spells("inf") || spells("infinity"))) {
            return std::nullopt;
        }
        number_.finite = false;
        return number_;
    }

    bool takeWhole() {
        const int first = takeDigits();
        number_.leadingZero = first > 1 && digits_[0] == '0';
        if (first == 0 || first > 3 || digits_[0] == '0' || rest_.empty() || rest_.front() == mark_) {
            return true;
        }
        const auto separators = std::to_array<std::string_view>(
            {mark_ == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"});
        for (const std::string_view separator : separators) {
            if (!take(separator)) {
                continue;
            }
            number_.adorned = true;
            number_.codeLike |= separator == " ";
            while (takeDigits() == 3) {
                if (!take(separator)) {
                    return true;
                }
            }
            return false;
        }
        return true;
    }

    bool takeExponent(int& point) {
        if (!take("e") && !take("E")) {
            return false;
        }
        const bool downwards = take("-");
        const bool hasSign = downwards || take("+");
        if (!isDigits(rest_) || rest_.size() > 3) {
            return false;
        }
        number_.codeLike |= !hasSign && point == count_;
        int exponent = 0;
        std::from_chars(rest_.begin(), rest_.end(), exponent);
        point += downwards ? -exponent : exponent;
        return true;
    }

    /// `point` is how many of the digits come before the decimal mark.
    void measure(int point) {
        number_.scale = std::max(0, count_ - point);
        int first = 0;
        int end = count_;
        while (first < end && digits_[first] == '0') {
            ++first;
        }
        while (first < end && digits_[end - 1] == '0') {
            --end;
        }
        if (first == end) {
            return;
        }
        const std::string_view significant(&digits_[first], static_cast<size_t>(end - first));
        const int magnitude = point - first;
        number_.whole = std::max(0, magnitude);
        number_.neededScale = std::max(0, end - point);
        number_.fitsInt64 =
            magnitude < 19 ||
            (magnitude == 19 && significant <= (negative_ ? "9223372036854775808" : "9223372036854775807"));
        number_.fitsDouble =
            (significant.size() <= 15 && std::abs(magnitude) < 300) || survivesDouble(significant, magnitude);
    }

    static bool survivesDouble(std::string_view digits, int magnitude) {
        if (digits.size() > 17) {
            return false;
        }
        const std::string written = std::format("{}{}{}e{:+03}", digits.front(), digits.size() > 1 ? "." : "",
                                                digits.substr(1), magnitude - 1);
        const auto value = parseDouble(written);
        return value && std::format("{:.{}e}", *value, digits.size() - 1) == written;
    }

    std::string_view rest_;
    char mark_;
    bool negative_ = false;
    std::array<char, longestNumber> digits_;
    int count_ = 0;
    WrittenNumber number_;
};

}  // namespace

std::optional<WrittenNumber> parseNumber(std::string_view text, char mark) {
    return text.size() > longestNumber ? std::nullopt : NumberScanner(text, mark).scan();
}

std::string plainNumberSql(const std::string& text, char mark, bool adorned) {
    std::string sql = text;
    if (adorned) {
        sql = std::format(R"(regexp_replace({}, '^[(−](.*)$|^(.*)-$', '-\1\2'))", sql);
        sql = std::format("regexp_replace({}, '[^-+0-9A-Za-z{}]', '', 'g')", sql, mark);
    }
    return mark == '.' ? sql : std::format("replace({}, ',', '.')", sql);
}

}  // namespace reckoner::source
