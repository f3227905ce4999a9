#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "base/number.h"
#include "base/type.h"

namespace reckoner {

/// Some rows of one column. `Type` says which of `numbers` and `bytes` is filled, and what it means.
struct Vector {
    Type type;
    /// 1 where the value is null; there, the number or bytes are unspecified.
    std::vector<uint8_t> nulls;
    std::vector<Int128> numbers;
    std::vector<std::string_view> bytes;

    void resize(size_t rows) {
        nulls.resize(rows);
        type.holdsBytes() ? bytes.resize(rows) : numbers.resize(rows);
    }
};

/// Rows on their way from an engine or snapshot to a writer. Bytes belong to whoever filled the batch,
/// and last until it is filled again.
struct Batch {
    size_t rows = 0;
    std::vector<Vector> columns;
};

/// Receives a result, batch by batch. It must copy what it keeps, and may throw to stop the producer.
using BatchSink = std::function<void(const Batch&)>;

}  // namespace reckoner
