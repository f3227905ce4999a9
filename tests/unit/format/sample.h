#pragma once

#include <variant>

#include "format/writer.h"
#include "support.h"

namespace reckoner::format {

constexpr std::monostate null;
constexpr int64_t micros = 1'000'000;
/// 2025-01-31, and 15:00 on that day.
constexpr int64_t sampleDay = 20'119;
constexpr int64_t sampleMoment = ((sampleDay * secondsPerDay) + (15 * 3600)) * micros;

using SampleValue = std::variant<std::monostate, Int128, std::string_view>;

/// Rows to write, given column by column.
struct Sample {
    std::vector<Column> columns;
    Batch batch;
    TimeZone zone;

    Sample& add(const std::string& name, const Type& type, const std::vector<SampleValue>& values) {
        columns.push_back({.id = name, .label = name, .type = type});
        batch.rows = values.size();
        Vector& vector = batch.columns.emplace_back(type);
        vector.resize(values.size());
        for (size_t row = 0; row < values.size(); ++row) {
            if (const auto* number = std::get_if<Int128>(&values[row])) {
                vector.numbers[row] = *number;
            } else if (const auto* bytes = std::get_if<std::string_view>(&values[row])) {
                vector.bytes[row] = *bytes;
            } else {
                vector.nulls[row] = 1;
            }
        }
        return *this;
    }

    Sample& add(const std::string& name, Kind kind, const std::vector<SampleValue>& values) {
        return add(name, Type::of(kind), values);
    }

    Sample& in(std::string_view zoneName) {
        zone = TimeZone::named(zoneName).value();
        return *this;
    }

    /// The file that these rows make, written `times` over. Unless `finished`, the writer is abandoned.
    [[nodiscard]] std::string as(Format format, int times = 1, bool finished = true) const {
        std::string file;
        auto writer = makeWriter(format, columns, zone, [&](std::string_view bytes) { file += bytes; });
        for (int i = 0; i < times; ++i) {
            writer->write(batch);
        }
        if (finished) {
            writer->finish();
        }
        writer.reset();
        return file;
    }
};

/// One column of 0, 1, 2 and so on.
inline Sample counting(int rows) {
    std::vector<SampleValue> values;
    values.reserve(rows);
    for (int i = 0; i < rows; ++i) {
        values.emplace_back(i);
    }
    return Sample().add("n", Kind::Integer, values);
}

}  // namespace reckoner::format
