#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reckoner {

bool isDigits(std::string_view text);
bool isUtf8(std::string_view text);
std::string_view trim(std::string_view text);
std::string asciiLower(std::string_view text);
bool equalIgnoringAsciiCase(std::string_view left, std::string_view right);

/// Appends UTF-8 text in lower case, code point by code point: what "ignoring case" means in criteria.
void appendFolded(std::string& out, std::string_view text);
std::string folded(std::string_view text);

/// Columns that UTF-8 text takes in a terminal.
size_t displayWidth(std::string_view text);

std::string join(std::span<const std::string> items, std::string_view separator);

/// The text between double quotes for a message, cut short if it is long.
std::string quote(std::string_view text);

/// `; did you mean "x"?` when one candidate is near the name, else nothing.
std::string didYouMean(std::string_view name, std::span<const std::string> candidates);

/// Replaces each `%20` and such by its byte, and leaves any other `%` as it is.
std::string percentDecoded(std::string_view text);

/// A name of any spelling as one safe, distinct file name.
std::string fileNameFor(std::string_view name);

struct Unit {
    /// Lower-case spellings, separated by spaces.
    std::string_view names;
    int64_t size;
};

/// Reads a number followed by one of the units, such as `1.5 GB`.
std::optional<int64_t> parseQuantity(std::string_view text, std::span<const Unit> units);
std::optional<int64_t> parseByteSize(std::string_view text);
std::string byteSizeText(uint64_t bytes);

/// 1234567 as "1,234,567".
std::string groupedDigits(uint64_t number);

}  // namespace reckoner
