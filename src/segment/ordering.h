#pragma once

#include <stop_token>

#include "segment/selection.h"

namespace reckoner::segment {

using RowSink = std::function<void(std::span<const RowRef>)>;

/// Passes on the rows at positions `from` to `to` - 1 of the selection when it is ordered by `keys` and
/// then by the store's own order.
///
/// It never sorts the whole selection. Pivots from a sample bracket the wanted positions, one scan keeps
/// the rows between them, and that repeats until few rows are left. So any page costs about two scans of
/// one column, and only block bounds where segments are sorted by it. Memory is a few masks.
void visitInOrder(const Store& store, const Selection& selection, std::span<const SortKey> keys,
                  uint64_t from, uint64_t to, const RowSink& sink, const std::stop_token& stop);

}  // namespace reckoner::segment
