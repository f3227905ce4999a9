#include "segment/group/aggregation.h"
#include "segment/group/member_set.h"
#include "segment/writer.h"

namespace reckoner::segment {
namespace {

Type typeOfStoredState(const Store& snapshot, const State& state) {
    if (state.kind == State::Kind::Members) {
        return Type::of(Kind::Binary);
    }
    const Type read = typeOfReading(snapshot, {.state = state});
    return state.kind == State::Kind::Sum && read.kind == Kind::Double
               ? Type{.kind = Kind::Integer, .precision = 38}
               : read;
}

Schema schemaOfRollup(const Store& snapshot, const RollupLayout& layout) {
    Schema schema;
    for (const size_t key : layout.keys) {
        schema.order.push_back({.column = schema.columns.size()});
        schema.columns.push_back(snapshot.schema().columns[key]);
    }
    for (const State& state : layout.states) {
        schema.columns.push_back({.type = typeOfStoredState(snapshot, state)});
    }
    return schema;
}

/// For each column of a rollup, the snapshot's dictionary that its ids or members are from, if any.
std::vector<std::shared_ptr<const Dictionary>> dictionariesOfRollup(const Store& snapshot,
                                                                    const RollupLayout& layout) {
    std::vector<std::shared_ptr<const Dictionary>> dictionaries;
    dictionaries.reserve(layout.keys.size() + layout.states.size());
    for (const size_t key : layout.keys) {
        const bool isText = snapshot.schema().columns[key].type.holdsBytes();
        dictionaries.push_back(isText ? snapshot.requireSharedDictionary(key) : nullptr);
    }
    for (const State& state : layout.states) {
        const bool isSet = state.kind == State::Kind::Members;
        dictionaries.push_back(isSet ? snapshot.requireSharedDictionary(*state.column) : nullptr);
    }
    return dictionaries;
}

/// Whether a column that is not of numbers holds the dictionary's ids, or sets of them.
bool isSound(const Column& column, const Dictionary& dictionary, bool isKey) {
    if (column.header().encoding != (isKey ? Encoding::SharedDictionary : Encoding::OwnDictionary)) {
        return false;
    }
    const TextList& sets = column.dictionary()->values();
    for (uint32_t id = 0; !isKey && id < sets.size(); ++id) {
        if (!areStoredMembers(sets[id], dictionary.values().size())) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::optional<std::vector<std::string>> writeRollup(const Store& snapshot, const GroupSource& source,
                                                    std::span<const GroupKey> keys,
                                                    std::span<const State> states, size_t mostGroups,
                                                    const fs::path& folder, const std::stop_token& stop,
                                                    std::span<const size_t> leading) {
    constexpr size_t memoryBytes = 1 << 30;
    if (source.rows->rows() == 0) {
        return std::vector<std::string>();
    }
    RollupLayout layout{.states = {states.begin(), states.end()}};
    std::ranges::transform(keys, std::back_inserter(layout.keys), &GroupKey::column);
    Schema schema = schemaOfRollup(snapshot, layout);
    for (size_t key = 0; key < keys.size(); ++key) {
        schema.columns[key].lookedUp = std::ranges::contains(leading, layout.keys[key]);
    }
    std::ranges::stable_partition(schema.order,
                                  [&](const SortKey& key) { return schema.columns[key.column].lookedUp; });
    const auto dictionaries = dictionariesOfRollup(snapshot, layout);

    std::vector<Reading> readings(states.size());
    std::ranges::transform(states, readings.begin(),
                           [](const State& state) { return Reading{.state = state}; });
    Table groups;
    for (const ColumnSpec& column : schema.columns) {
        groups.columns.emplace_back(column.type);
    }
    try {
        aggregate(snapshot, {&source, 1}, keys, readings, mostGroups, groups, stop);
    } catch (const Error& error) {
        if (error.fault() != Fault::TooLarge) {
            throw;
        }
        return std::nullopt;
    }

    const auto idsOfKeys = [&](size_t column, const TextList& values, uint32_t) {
        return column < keys.size() ? std::optional(dictionaries[column]->idsOf(values)) : std::nullopt;
    };
    Writer writer(schema, idsOfKeys, folder, memoryBytes);
    writer.append(groups);
    return writer.finish();
}

Store openRollup(const Store& snapshot, const RollupLayout& layout,
                 std::span<const std::shared_ptr<const StoredFile>> files) {
    if (files.empty()) {
        return {schemaOfRollup(snapshot, layout), {}};
    }
    const auto dictionaries = dictionariesOfRollup(snapshot, layout);
    std::vector<Segment> segments;
    segments.reserve(files.size());
    for (const auto& file : files) {
        const Segment& segment = segments.emplace_back(file, dictionaries);
        for (size_t i = 0; i < dictionaries.size(); ++i) {
            if (dictionaries[i] && !isSound(segment.column(i), *dictionaries[i], i < layout.keys.size())) {
                throw Error(Fault::InvalidData, "a rollup does not match its snapshot's dictionaries");
            }
        }
    }
    return {schemaOfRollup(snapshot, layout), std::move(segments)};
}

}  // namespace reckoner::segment
