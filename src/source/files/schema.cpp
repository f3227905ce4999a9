#include "source/files/schema.h"

#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "duck/types.h"
#include "source/files/archive.h"
#include "source/typing/declaration.h"
#include "source/typing/inference.h"
#include "source/typing/widening.h"

namespace reckoner::source {
namespace {

using Layout = std::vector<DataFile*>;

/// A column's place in the files of one layout.
struct Occurrence {
    size_t layout = 0;
    size_t position = 0;
    /// Makes text of the stored value, if its type depends on a profile.
    Rewrite text;
    Conversion conversion;
};

struct MatchedColumn {
    std::string name;
    std::optional<ColumnSpec> declared;
    std::vector<Occurrence> occurrences;
    TextColumn text;
};

/// Whether to ask the engine for bounds: for partitions, and for dates that no statistics describe.
bool isWorthMeasuring(const StoredColumn& stored, const Conversion& conversion) {
    const Kind kind = duck::typeOf(conversion.engineType).kind;
    if (stored.holding == Holding::Folder) {
        return kind != Kind::List && kind != Kind::Json && kind != Kind::Binary;
    }
    return (kind == Kind::Date || kind == Kind::Timestamp || kind == Kind::TimestampTz) &&
           (stored.holding != Holding::Typed || conversion.value(stored.sql) != stored.sql);
}

class Unifier {
public:
    Unifier(std::span<DataFile> files, const FileSpec& spec, Examiner& examiner)
        : spec_(spec), examiner_(examiner) {
        groupByLayout(files);
        matchNames(false);
        matchNames(true);
    }

    Schema finish() && {
        Habits habits{.decimalMark = spec_.decimalMark};
        for (MatchedColumn& column : columns_) {
            applyDeclaration(column);
            habits.learn(column.text.merged());
        }
        schema_.sources.assign(layouts_.size(), std::vector<std::optional<ColumnSource>>(columns_.size()));
        for (MatchedColumn& column : columns_) {
            applyProfile(column, habits);
            publish(column, commonType(column));
        }
        return std::move(schema_);
    }

private:
    void groupByLayout(std::span<DataFile> files) {
        std::unordered_map<std::string, size_t> known;
        std::string shape;
        for (DataFile& file : files) {
            shape = archive::bytesOf(file.binaryAsString);
            for (const StoredColumn& column : file.columns) {
                archive::write(shape, column.name);
                archive::write(shape, column.holding);
                archive::write(shape, column.engineType);
                if (column.holding != Holding::Folder) {
                    archive::write(shape, column.sql);
                }
            }
            const size_t layout = known.try_emplace(shape, known.size()).first->second;
            layouts_.resize(known.size());
            layouts_[layout].push_back(&file);
            schema_.layoutOfFile.push_back(layout);
        }
    }

    void matchNames(bool ofFolders) {
        for (size_t layout = 0; layout < layouts_.size(); ++layout) {
            const auto& stored = layouts_[layout].front()->columns;
            for (size_t position = 0; position < stored.size(); ++position) {
                if ((stored[position].holding == Holding::Folder) == ofFolders) {
                    columnNamed(stored[position].name).occurrences.push_back({layout, position});
                }
            }
        }
    }

    MatchedColumn& columnNamed(const std::string& name) {
        const auto [found, isNew] = columnIndex_.try_emplace(folded(name), columns_.size());
        if (isNew) {
            columns_.push_back({.name = name, .text = TextColumn(name)});
            for (const ColumnSpec& declared : spec_.columns) {
                if (folded(declared.column) == found->first && (declared.type || declared.format)) {
                    columns_.back().declared = declared;
                }
            }
        }
        return columns_[found->second];
    }

    [[nodiscard]] const DataFile& firstFile(const Occurrence& at) const {
        return *layouts_[at.layout].front();
    }

    /// Settles the conversions that do not depend on the values, and profiles the rest.
    void applyDeclaration(MatchedColumn& column) {
        for (Occurrence& at : column.occurrences) {
            const StoredColumn& stored = firstFile(at).columns[at.position];
            if (auto conversion = directConversion(stored, column.declared, spec_)) {
                at.conversion = std::move(*conversion);
                continue;
            }
            at.text = textOf(stored, spec_);
            for (DataFile* file : layouts_[at.layout]) {
                StoredColumn& own = file->columns[at.position];
                examiner_.profile(*file, own, at.text, originOf(own));
                column.text.add(*file, *own.profile);
            }
        }
    }

    static void applyProfile(MatchedColumn& column, const Habits& habits) {
        for (Occurrence& at : column.occurrences) {
            if (at.text) {
                at.conversion =
                    after(at.text, column.declared
                                       ? convertText(column.text, declaredType(*column.declared), habits)
                                       : inferConversion(column.text, habits));
            }
        }
    }

    [[nodiscard]] std::string commonType(const MatchedColumn& column) const {
        std::string common;
        const Occurrence* widest = nullptr;
        for (const Occurrence& at : column.occurrences) {
            const std::string& own = at.conversion.engineType;
            if (own.empty()) {
                continue;
            }
            const auto wider = common.empty() ? own : widerType(common, own);
            if (!wider) {
                throw Error(Fault::InvalidData,
                            "column {} is {} in {} but {} in {}, and no type holds both exactly; declare its "
                            "`type` under `fields`",
                            quote(column.name), duck::typeOf(widest->conversion.engineType).describe(),
                            firstFile(*widest).name, duck::typeOf(own).describe(), firstFile(at).name);
            }
            widest = *wider == common ? widest : &at;
            common = *wider;
        }
        return common.empty() ? "VARCHAR" : common;
    }

    void publish(const MatchedColumn& column, const std::string& engineType) {
        for (const Occurrence& at : column.occurrences) {
            if (at.conversion.engineType.empty()) {
                continue;
            }
            const Conversion widened =
                after(at.conversion.value, widening(at.conversion.engineType, engineType));
            for (const Conversion* step : {&at.conversion, &widened}) {
                for (DataFile* file :
                     step->misfit ? std::span(layouts_[at.layout]) : std::span<DataFile*>()) {
                    examiner_.check(*file, file->columns[at.position], *step);
                }
            }
            if (isWorthMeasuring(firstFile(at).columns[at.position], at.conversion)) {
                for (DataFile* file : layouts_[at.layout]) {
                    examiner_.measure(*file, file->columns[at.position], widened);
                }
            }
            schema_.sources[at.layout][schema_.columns.size()] = {at.position, widened};
        }
        schema_.columns.push_back(
            {.name = column.name, .engineType = engineType, .type = duck::typeOf(engineType)});
    }

    const FileSpec& spec_;
    Examiner& examiner_;
    std::vector<Layout> layouts_;
    std::vector<MatchedColumn> columns_;
    std::unordered_map<std::string, size_t> columnIndex_;
    Schema schema_;
};

}  // namespace

Schema unifySchemas(std::span<DataFile> files, const FileSpec& spec, Examiner& examiner) {
    Schema schema = Unifier(files, spec, examiner).finish();
    if (schema.columns.empty()) {
        throw Error(Fault::InvalidData, "{} is empty: it has no columns", files.front().name);
    }
    return schema;
}

}  // namespace reckoner::source
