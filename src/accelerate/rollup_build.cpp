#include "accelerate/rollup_build.h"

#include "accelerate/rollup_size.h"
#include "accelerate/rollups.h"
#include "base/cancellation.h"

namespace reckoner::accelerate {
namespace {

using FileNames = std::vector<std::string>;

/// The time, and what row policies test, so that the few rows of a restricted user lie together.
std::vector<size_t> leadingKeys(const RollupTarget& target) {
    std::vector<size_t> columns;
    if (target.time) {
        columns.push_back(*target.time);
    }
    for (const TileNeed& need : *target.needs) {
        columns.append_range(need.guardColumns);
    }
    return columns;
}

class RollupBuild {
public:
    RollupBuild(StoredRollup rollup, const RollupOrder& order)
        : order_(order),
          snapshot_(*order.target.snapshot),
          outcome_{.rollup = std::move(rollup)},
          shape_(outcome_.rollup.chosen.shape),
          keys_(rollupKeys(order.target, shape_)) {
        // Builds share the process with queries, so they plan for a quarter of its memory.
        const uint64_t memory = order.memoryBytes / 4;
        const uint64_t groupBytes = 64 * (1 + keys_.size() + shape_.states.size());
        const auto sets =
            std::ranges::count(shape_.states, segment::State::Kind::Members, &segment::State::kind);
        constexpr uint64_t memberBytes = 32;
        mostGroups_ = std::max<uint64_t>(memory / groupBytes, segment::rowsPerBlock);
        mostRowsAtOnce_ =
            sets == 0 ? UINT64_MAX : std::max<uint64_t>(memory / memberBytes / sets, segment::rowsPerBlock);
    }

    RollupOutcome run() {
        StoredRollup& rollup = outcome_.rollup;
        const size_t dropped = std::erase_if(rollup.pieces, [&](const auto& piece) {
            return !std::ranges::contains(order_.pieces, piece.first, &Piece::key);
        });
        if (dropped > 0 || rollup.pieces.size() < order_.pieces.size()) {
            rollup.merged.clear();
        }
        for (const Piece& piece : order_.pieces) {
            if (!rollup.pieces.contains(piece.key)) {
                rollup.pieces[piece.key] = writePiece(piece);
                ++outcome_.piecesBuilt;
            }
            if (sizeOf(rollup.files()).bytes > order_.diskBytes) {
                return abandoned();
            }
        }
        if (rollup.merged.empty() && isWorthMerging()) {
            merge();
        }
        rollup.chosen.size = {.rows = sizeOf(rollup.filesRead()).rows, .bytes = sizeOf(rollup.files()).bytes};
        outcome_.isWhole = rollup.chosen.size.rows <= mostRollupRows(snapshot_.rows()) &&
                           rollup.chosen.size.bytes <= order_.diskBytes;
        return std::move(outcome_);
    }

private:
    [[nodiscard]] RollupSize sizeOf(const std::set<std::string>& names) const {
        RollupSize size;
        for (const std::string& name : names) {
            size.rows += order_.files.at(name)->trailer().rows;
            size.bytes += order_.files.at(name)->size();
        }
        return size;
    }

    RollupOutcome abandoned() {
        StoredRollup& rollup = outcome_.rollup;
        uint64_t rowsDone = 0;
        for (const Piece& piece : order_.pieces) {
            rowsDone += rollup.pieces.contains(piece.key) ? piece.rows : 0;
        }
        rollup.chosen.size.bytes =
            static_cast<uint64_t>(UInt128{sizeOf(rollup.files()).bytes} * snapshot_.rows() / rowsDone);
        return std::move(outcome_);
    }

    FileNames writePiece(const Piece& piece) {
        const bool fromParent = order_.parent != nullptr && piece.rows <= mostRowsAtOnce_;
        const RollupShape& read = fromParent ? order_.parent->chosen.shape : shape_;
        const segment::RollupLayout layout = layoutOf(read, order_.target.time);
        const segment::Store store =
            fromParent ? openRollupFiles(order_.target, read, order_.files,
                                         std::ranges::to<std::set>(order_.parent->pieces.at(piece.key)))
                       : snapshot_.storeOf(piece.segments);
        const auto all = segment::Selection::everything(store);
        return writeInSlices({.store = &store, .rows = &all, .layout = fromParent ? &layout : nullptr});
    }

    /// Halves the rows until their groups fit in memory.
    FileNames writeInSlices(const segment::GroupSource& source) {
        throwIfStopped(order_.stop);
        if (auto names = source.rows->rows() <= mostRowsAtOnce_ ? write(source) : std::nullopt) {
            return std::move(*names);
        }
        const auto blocks = source.rows->blocks();
        FileNames names;
        for (const auto half : {blocks.first(blocks.size() / 2), blocks.subspan(blocks.size() / 2)}) {
            segment::Selection rows;
            for (const segment::SelectedBlock& block : half) {
                rows.copy(*source.rows, block);
            }
            names.append_range(
                writeInSlices({.store = source.store, .rows = &rows, .layout = source.layout}));
        }
        return names;
    }

    std::optional<FileNames> write(const segment::GroupSource& source) {
        auto names = segment::writeRollup(source.layout != nullptr ? snapshot_.store() : *source.store,
                                          source, keys_, shape_.states, mostGroups_, order_.folder,
                                          order_.stop, leadingKeys(order_.target));
        const auto failures = order_.files.add(std::ranges::to<std::set>(names.value_or(FileNames())));
        if (!failures.empty()) {
            throw Error(Fault::Internal, "a new rollup file cannot be read back: {}",
                        failures.begin()->second);
        }
        return names;
    }

    /// Each file adds a little to every query, and pieces may repeat each other's groups. But merging is done
    /// again for all new data, so it must be cheap or remove much.
    [[nodiscard]] bool isWorthMerging() const {
        constexpr RollupSize cheap{.rows = 250'000, .bytes = 8'000'000};
        const std::set<std::string> files = outcome_.rollup.files();
        const RollupSize size = sizeOf(files);
        const bool isCheap = size.rows <= cheap.rows && size.bytes <= cheap.bytes;
        const bool shrinks =
            outcome_.rollup.chosen.size.rows <= size.rows / 2 || size.rows > mostRollupRows(snapshot_.rows());
        return files.size() > 1 && (isCheap || shrinks) && size.bytes <= mostRowsAtOnce_;
    }

    void merge() {
        const segment::RollupLayout layout = layoutOf(shape_, order_.target.time);
        const segment::Store store =
            openRollupFiles(order_.target, shape_, order_.files, outcome_.rollup.files());
        const auto all = segment::Selection::everything(store);
        outcome_.rollup.merged =
            write({.store = &store, .rows = &all, .layout = &layout}).value_or(FileNames());
    }

    const RollupOrder& order_;
    const Snapshot& snapshot_;
    RollupOutcome outcome_;
    const RollupShape& shape_;
    std::vector<segment::GroupKey> keys_;
    uint64_t mostGroups_ = 0;
    /// Bounds the members that are held at once.
    uint64_t mostRowsAtOnce_ = 0;
};

}  // namespace

RollupOutcome buildRollup(StoredRollup rollup, const RollupOrder& order) {
    return RollupBuild(std::move(rollup), order).run();
}

segment::Store openRollupFiles(const RollupTarget& target, const RollupShape& shape, const OpenFiles& files,
                               const std::set<std::string>& names) {
    const auto opened = names |
                        std::views::transform([&](const std::string& name) { return files.at(name); }) |
                        std::ranges::to<std::vector>();
    return segment::openRollup(target.snapshot->store(), layoutOf(shape, target.time), opened);
}

}  // namespace reckoner::accelerate
