#include "query/sql/export_allowance.h"

namespace reckoner::query {
namespace {

uint64_t bytesInRow(const Batch& batch, size_t row) {
    constexpr uint64_t bytesOfANumber = 8;
    uint64_t bytes = 0;
    for (const Vector& column : batch.columns) {
        if (column.nulls[row] == 0) {
            bytes += column.type.holdsBytes() ? column.bytes[row].size() : bytesOfANumber;
        }
    }
    return bytes;
}

}  // namespace

uint64_t ExportAllowance::bytesIn(const Batch& batch) {
    uint64_t bytes = 0;
    for (size_t row = 0; row < batch.rows; ++row) {
        bytes += bytesInRow(batch, row);
    }
    return bytes;
}

bool ExportAllowance::covers(uint64_t bytes) const {
    constexpr uint64_t roomForComputedColumns = 256;
    const uint64_t perRow = job_.collectsRows ? widest_ : (2 * widest_) + roomForComputedColumns;
    return Int128(perRow) * job_.mostExported >= bytes;
}

void ExportAllowance::require(uint64_t bytes) {
    struct WideEnough {};
    try {
        for (size_t i = 0; i < job_.datasets.size() && !covers(bytes); ++i) {
            session_.streamView(job_.datasets[i], [&, others = widest_](const Batch& batch) {
                for (size_t row = 0; row < batch.rows; ++row) {
                    widest_ = std::max(widest_, others + bytesInRow(batch, row));
                }
                if (covers(bytes)) {
                    throw WideEnough();
                }
            });
        }
    } catch (const WideEnough&) {
        return;
    }
    if (!covers(bytes)) {
        refuse();
    }
}

void ExportAllowance::refuse() const {
    throw Error(Fault::Forbidden,
                "the export would hold more than the {} rows that you may export could: put fewer values "
                "into each row, or narrow the criteria",
                job_.mostExported);
}

}  // namespace reckoner::query
