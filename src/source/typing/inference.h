#pragma once

#include "source/typing/text_column.h"

namespace reckoner::source {

/// How a dataset spells what one column alone may leave open. Columns that do settle it are the evidence.
struct Habits {
    /// As declared. It overrules the evidence.
    std::optional<char> decimalMark;
    bool point = false;
    bool comma = false;
    bool dayFirst = false;
    bool monthFirst = false;

    void learn(const Profile& column);
};

/// To the narrowest type that loses nothing, else to text. Throws if the values can be read in two ways.
Conversion inferConversion(const TextColumn& column, const Habits& habits);

/// To a number, boolean, date, time or list. Throws, naming a value, if one does not fit.
Conversion convertText(const TextColumn& column, const Type& type, const Habits& habits);

}  // namespace reckoner::source
