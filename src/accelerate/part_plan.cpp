#include "accelerate/part_plan.h"

#include <unordered_map>

#include "base/hash.h"

namespace reckoner::accelerate {
namespace {

/// Each part adds a little to every request, so small files share one.
constexpr uint64_t leastPartBytes = 4'000'000;
/// When more small parts than this have piled up, they are built again as a few.
constexpr size_t mostSmallParts = 32;

PlannedPart planPart(const Target& target, Pieces pieces) {
    PlannedPart planned{.pieces = std::move(pieces)};
    planned.sql = target.rowsSql(planned.pieces);
    Fingerprint fingerprint;
    fingerprint.add(planned.sql.sql).add(target.inputs->fingerprintOf(planned.pieces));
    for (const std::string& parameter : planned.sql.parameters) {
        fingerprint.add(parameter);
    }
    planned.part.fingerprint = fingerprint.hex();
    for (const size_t piece : planned.pieces) {
        planned.part.pieces.push_back(target.inputs->from().pieces()[piece].fingerprint);
    }
    return planned;
}

/// Each part reads the joined datasets again. With parts at least as large, that at most doubles the work.
uint64_t bytesForAPart(const Inputs& inputs) {
    uint64_t joinedBytes = 0;
    for (const plan::Join& join : inputs.rows().joins) {
        const source::Table& joined = *inputs.datasets().at(join.scan.dataset).table;
        joinedBytes += bytesOf(joined, allPieces(joined));
    }
    return std::min(std::max(leastPartBytes, joinedBytes), inputs.from().bytesPerFetch() / 2);
}

struct StandingPart {
    const Part* part;
    Pieces pieces;
};

std::vector<StandingPart> standingParts(const Target& target, const Pieces& wanted,
                                        std::span<const Part> earlier) {
    std::unordered_map<std::string_view, size_t> pieceWith;
    for (const size_t piece : wanted) {
        pieceWith[target.inputs->from().pieces()[piece].fingerprint] = piece;
    }
    std::vector<StandingPart> standing;
    for (const Part& part : earlier) {
        Pieces pieces;
        for (const std::string& fingerprint : part.pieces) {
            if (const auto found = pieceWith.find(fingerprint); found != pieceWith.end()) {
                pieces.push_back(found->second);
            }
        }
        if (pieces.size() == part.pieces.size() &&
            planPart(target, pieces).part.fingerprint == part.fingerprint) {
            standing.push_back({.part = &part, .pieces = std::move(pieces)});
        }
    }
    return standing;
}

}  // namespace

PartPlan planParts(const Target& target, std::span<const Part> earlier) {
    const source::Table& from = target.inputs->from();
    const uint64_t enough = bytesForAPart(*target.inputs);
    const Pieces wanted = target.pieces();
    std::vector<StandingPart> standing = standingParts(target, wanted, earlier);
    const auto isSmall = [&](const StandingPart& part) { return bytesOf(from, part.pieces) < enough; };
    if (std::cmp_greater(std::ranges::count_if(standing, isSmall), mostSmallParts)) {
        std::erase_if(standing, isSmall);
    }

    PartPlan plan;
    std::set<size_t> left(wanted.begin(), wanted.end());
    for (const StandingPart& kept : standing) {
        plan.reused.push_back(*kept.part);
        for (const size_t piece : kept.pieces) {
            left.erase(piece);
        }
    }
    Pieces group;
    uint64_t groupBytes = 0;
    for (const size_t piece : left) {
        group.push_back(piece);
        groupBytes += from.pieces()[piece].bytes;
        if (groupBytes >= enough || piece == *left.rbegin()) {
            plan.missing.push_back(planPart(target, std::exchange(group, {})));
            groupBytes = 0;
        }
    }
    return plan;
}

}  // namespace reckoner::accelerate
