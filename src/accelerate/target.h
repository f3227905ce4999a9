#pragma once

#include "accelerate/inputs.h"

namespace reckoner::accelerate {

/// The rows that a bounded snapshot holds: those whose time, an output, is at least `start`.
struct Reach {
    size_t output = 0;
    Int128 start = 0;

    [[nodiscard]] plan::Filter filter() const;
    /// Whether every row that passes the filter is within reach.
    [[nodiscard]] bool covers(const plan::Filter& asked) const;
    /// False only if every row of the piece is known to be within reach.
    [[nodiscard]] bool mayCut(const Inputs& inputs, size_t piece) const;
};

/// Counts back from the data's latest day, or from today if that is earlier or unknown. Months go back to
/// the first of a month, so that parts stand from day to day. Nothing if all the data is within reach.
std::optional<Reach> reachOf(const Inputs& inputs, size_t timeOutput, int months, int days,
                             const TimeZone& zone);

/// A snapshot that is wanted.
struct Target {
    std::string name;
    std::shared_ptr<const Inputs> inputs;
    std::optional<Reach> reach;
    /// Then it is not built, since fetching would only wait.
    bool sourceIsDown = false;

    [[nodiscard]] std::string version() const;
    [[nodiscard]] Pieces pieces() const {
        return inputs->piecesFor(reach ? reach->filter() : plan::Filter());
    }
    /// Every output of the rows that these pieces give.
    [[nodiscard]] duck::Statement rowsSql(const Pieces& some) const;
};

}  // namespace reckoner::accelerate
