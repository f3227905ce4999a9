#include "source/text/header.h"

#include <algorithm>
#include <ranges>

namespace reckoner::source {
namespace {

size_t filledCells(const KeptRow& row) {
    return row.texts.size() - std::ranges::count(row.texts, "");
}

size_t extentOf(const KeptRow& row) {
    size_t extent = row.texts.size();
    while (extent > 0 && row.texts[extent - 1].empty()) {
        --extent;
    }
    return extent;
}

bool isAllNames(const KeptRow& row) {
    return std::ranges::none_of(row.texts, looksLikeValue);
}

/// Whether the first row has only names, and beneath one of them are only numbers or dates.
bool headsValues(std::span<const KeptRow> rows) {
    const std::vector<std::string>& names = rows.front().texts;
    const auto holdsValues = [&](size_t column) {
        auto below = rows.subspan(1) | std::views::filter([&](const KeptRow& row) {
                         return column < row.texts.size() && !row.texts[column].empty();
                     });
        return !names[column].empty() && !below.empty() &&
               std::ranges::all_of(below,
                                   [&](const KeptRow& row) { return looksLikeValue(row.texts[column]); });
    };
    return isAllNames(rows.front()) && std::ranges::any_of(std::views::iota(0UZ, names.size()), holdsValues);
}

/// Skips notes that are narrower than a row of names and set off from it by an empty row.
size_t afterNotes(std::span<const KeptRow> rows) {
    size_t start = 0;
    size_t widest = 0;
    for (size_t i = 1; i < rows.size(); ++i) {
        widest = std::max(widest, extentOf(rows[i - 1]));
        if (rows[i].afterEmptyRow && extentOf(rows[i]) > widest && isAllNames(rows[i])) {
            start = i;
        }
    }
    return start;
}

/// Skips rows of one cell, if what follows is plainly a header.
std::optional<size_t> afterTitles(std::span<const KeptRow> rows, bool rowsHaveEqualLengths) {
    const auto wide = std::ranges::find_if(rows, [](const KeptRow& row) { return filledCells(row) > 1; });
    if (wide == rows.begin() || wide == rows.end()) {
        return 0;
    }
    const bool aligned = !rowsHaveEqualLengths || wide->texts.size() == rows.front().texts.size();
    const bool pair = filledCells(*wide) == 2;
    if (headsValues({wide, rows.end()}) ||
        (isAllNames(*wide) && (wide->afterEmptyRow || (aligned && !pair)))) {
        return wide - rows.begin();
    }
    // Two columns, of which one has no name.
    return aligned && pair ? std::optional(0) : std::nullopt;
}

bool isDoubtfulHeader(std::span<const KeptRow> rows) {
    const auto isName = [](const std::string& text) { return !text.empty() && !looksLikeValue(text); };
    const auto fullest = std::ranges::max_element(rows, {}, filledCells);
    return std::ranges::none_of(rows.front().texts, isName) ||
           (fullest != rows.begin() && headsValues({fullest, rows.end()}));
}

}  // namespace

bool looksLikeValue(std::string_view text) {
    Profile profile;
    profile.add(text, Origin::Untyped, 0);
    return profile.has(trait::tidy | trait::finite) &&
           profile.hasAny(trait::pointNumber | trait::commaNumber | trait::time | dateTraits());
}

std::optional<size_t> findHeader(std::span<const KeptRow> rows, bool rowsHaveEqualLengths) {
    const size_t notes = afterNotes(rows);
    const auto titles = afterTitles(rows.subspan(notes), rowsHaveEqualLengths);
    if (!titles || isDoubtfulHeader(rows.subspan(notes + *titles))) {
        return std::nullopt;
    }
    return notes + *titles;
}

}  // namespace reckoner::source
