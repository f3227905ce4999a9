#pragma once

#include "source/database/session.h"
#include "source/database/survey.h"
#include "source/files/data_file.h"

namespace reckoner::source::db {

/// Gathers one column's values for a Parquet file. Decimals, times and arrays are stored as text, because
/// only all their values together tell which of our types holds them.
class PulledColumn {
public:
    explicit PulledColumn(const Column& declared);

    [[nodiscard]] const Column& declared() const { return declared_; }
    [[nodiscard]] const Type& storedType() const { return storedType_; }

    /// False if the value cannot be held.
    [[nodiscard]] bool add(std::optional<std::string_view> text);
    /// Hands over the values added since the last call. Their bytes last until the next.
    void moveInto(Vector& values);

    // These speak of all values so far.
    /// How to read the column from a file in which it has this name.
    [[nodiscard]] StoredColumn settled(const std::string& storedName) const;
    /// Those such as 0000-00-00, which are stored as null.
    [[nodiscard]] uint64_t invalidDates() const { return invalidDates_; }
    [[nodiscard]] bool staysText() const { return survey_ && !survey_->allFit(); }

private:
    void addNull();
    bool addBytes(std::string_view text);
    bool addNumber(std::string_view text);

    Column declared_;
    std::optional<Survey> survey_;
    Type storedType_;
    uint64_t invalidDates_ = 0;

    std::vector<uint8_t> nulls_;
    std::vector<Int128> numbers_;
    std::string bytes_;
    std::vector<size_t> ends_;
    std::string handedOver_;
};

}  // namespace reckoner::source::db
