#include "source/typing/declaration.h"

#include "duck/quote.h"
#include "duck/types.h"
#include "source/typing/widening.h"

namespace reckoner::source {
namespace {

bool isTemporal(Kind kind) {
    return kind == Kind::Date || kind == Kind::Time || kind == Kind::Timestamp || kind == Kind::TimestampTz;
}

bool holdsText(const StoredColumn& stored) {
    return stored.holding == Holding::Text || stored.holding == Holding::Folder;
}

bool hasField(std::string_view format, std::string_view letters) {
    for (size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%', at + 1)) {
        at = format.find_first_not_of('-', at + 1);
        if (at == std::string_view::npos) {
            break;
        }
        if (letters.contains(format[at])) {
            return true;
        }
    }
    return false;
}

/// The length of text in a format such as `%Y%m%d`, which has nothing but fields of fixed width.
std::optional<size_t> compactWidth(std::string_view format) {
    size_t width = 0;
    for (; format.size() >= 2 && format[0] == '%'; format.remove_prefix(2)) {
        if (!std::string_view("YymdHMS").contains(format[1])) {
            return std::nullopt;
        }
        width += format[1] == 'Y' ? 4 : 2;
    }
    return format.empty() ? std::optional(width) : std::nullopt;
}

Conversion byFormat(const std::string& format, Type type, bool fromInteger) {
    if (hasField(format, "n") && type.kind == Kind::Timestamp) {
        type.scale = 9;
    }
    const std::string engineType = duck::engineTypeOf(type);
    const std::string pattern = duck::literal(format);
    const auto width = compactWidth(format);
    const bool hasZone = hasField(format, "zZ");
    const auto converted = [=](const std::string& parsed) {
        return castSql(hasZone && type.kind != Kind::TimestampTz ? castSql(parsed, "TIMESTAMP") : parsed,
                       engineType);
    };
    const auto misfit = [=](const std::string& text) {
        // strptime is lenient: it reads "epoch", takes 25 for the year 0025, and 2025115 for 5 November.
        const std::string parsed = std::format("try_strptime({}, {})", text, pattern);
        std::string fits =
            std::format("{} IS NOT NULL AND NOT regexp_matches({}, '(?i)^-?(infinity|epoch)')", parsed, text);
        if (width) {
            fits += std::format(" AND length({}) = {}", text, *width);
        }
        if (hasField(format, "Y")) {
            fits +=
                std::format(" AND (year({0}) >= 1000 OR contains({1}, strftime({0}, '%Y')))", parsed, text);
        }
        if (type.kind == Kind::Date) {
            fits += std::format(" AND {} = {}", converted(parsed), parsed);
        }
        return std::format("{} IS NOT NULL AND NOT ({})", text, fits);
    };
    Conversion conversion{
        .engineType = engineType,
        .value =
            [=](const std::string& text) {
                return converted(std::format("strptime({}, {})", text, pattern));
            },
        .misfit = misfit,
        .complaint =
            std::format("is not a {} in the `format` {}; if it stands for null, list it in `nullValues`",
                        kindName(type.kind), quote(format))};
    if (!fromInteger || !width || format.starts_with("%Y")) {
        return conversion;
    }
    // As an integer, 09:30:00 has lost its leading zero.
    return after(
        [=](const std::string& text) {
            return std::format("lpad({0}, CAST(greatest({1}, length({0})) AS INTEGER), '0')", text, *width);
        },
        conversion);
}

/// The stored value as text, with nothing taken for null.
Rewrite spelling(const StoredColumn& stored) {
    return [engineType = stored.engineType](const std::string& sql) {
        switch (duck::typeOf(engineType).kind) {
            case Kind::List:
            case Kind::Json:
                return duck::batchSql(sql, engineType);
            case Kind::Binary:
                return std::format("coalesce(try(decode({})), {})", sql, castSql(sql, "VARCHAR"));
            default:
                return engineType == "VARCHAR" ? sql : castSql(sql, "VARCHAR");
        }
    };
}

Conversion toString(const StoredColumn& stored) {
    if (stored.engineType != "BLOB") {
        return {.engineType = "VARCHAR", .value = spelling(stored)};
    }
    return {.engineType = "VARCHAR",
            .value = [](const std::string& sql) { return std::format("decode({})", sql); },
            .misfit =
                [](const std::string& sql) {
                    return std::format("{0} IS NOT NULL AND try(decode({0})) IS NULL", sql);
                },
            .complaint = "is not UTF-8 text; set the dataset's `encoding`"};
}

Conversion textToJson() {
    Conversion conversion = castTo("JSON");
    conversion.misfit = [](const std::string& text) { return std::format("NOT json_valid({})", text); };
    conversion.complaint = "is not JSON, its declared `type`";
    return after(tidied, conversion);
}

}  // namespace

Type declaredType(const ColumnSpec& declared) {
    if (declared.type) {
        return *declared.type;
    }
    const std::string& format = *declared.format;
    if (hasField(format, "zZ")) {
        return Type::of(Kind::TimestampTz);
    }
    if (!hasField(format, "HIMSfgnpTXc")) {
        return Type::of(Kind::Date);
    }
    return Type::of(hasField(format, "YymdbBhjxcGVUW") ? Kind::Timestamp : Kind::Time);
}

std::optional<Conversion> directConversion(const StoredColumn& stored,
                                           const std::optional<ColumnSpec>& declared, const FileSpec& spec) {
    Conversion asStored{.engineType = stored.engineType};
    if (!declared) {
        return holdsText(stored) ? std::nullopt : std::optional(asStored);
    }
    const Type wanted = declaredType(*declared);
    const Type own = duck::typeOf(stored.engineType);
    if (declared->format && !isTemporal(wanted.kind)) {
        throw Error(Fault::InvalidData,
                    "column {} has a `format`, which is for dates and times, but its `type` is {}",
                    quote(stored.name), kindName(wanted.kind));
    }
    if (stored.engineType.empty()) {
        return std::nullopt;
    }
    if (own.kind == wanted.kind && (wanted.kind != Kind::Decimal || wanted.precision == 0 || own == wanted)) {
        return asStored;
    }
    if (stored.holding == Holding::Int96 && wanted.kind == Kind::Timestamp) {
        return Conversion{.engineType = "TIMESTAMP", .value = [](const std::string& sql) {
                              return std::format("make_timestamp(epoch_us({}))", sql);
                          }};
    }
    if (declared->format && !isTemporal(own.kind)) {
        const Conversion parsing = byFormat(*declared->format, wanted, own.kind == Kind::Integer);
        return after(textOf(stored, spec), after(tidied, parsing));
    }
    switch (wanted.kind) {
        case Kind::String:
            return toString(stored);
        case Kind::Binary:
            return after(spelling(stored), widening("VARCHAR", "BLOB"));
        case Kind::Json:
            return after(textOf(stored, spec), textToJson());
        default:
            return std::nullopt;
    }
}

Rewrite textOf(const StoredColumn& stored, const FileSpec& spec) {
    if (holdsText(stored)) {
        return unchanged;
    }
    const bool zoned = duck::typeOf(stored.engineType).kind == Kind::TimestampTz;
    const bool withComma = originOf(stored) == Origin::Number && spec.decimalMark == ',';
    return [=, spell = spelling(stored), nullValues = spec.nullValues](const std::string& sql) {
        std::string text = spell(zoned ? castSql(sql, "TIMESTAMP") : sql);
        if (withComma) {
            text = std::format("replace({}, '.', ',')", text);
        }
        if (nullValues.empty()) {
            return text;
        }
        const auto nulls = nullValues | std::views::transform(duck::literal) | std::ranges::to<std::vector>();
        return std::format("CASE WHEN trim({0}) NOT IN ({1}) THEN {0} END", text, join(nulls, ", "));
    };
}

Origin originOf(const StoredColumn& stored) {
    const Kind kind = duck::typeOf(stored.engineType).kind;
    return kind == Kind::Integer || kind == Kind::Decimal || kind == Kind::Double ? Origin::Number
                                                                                  : Origin::Untyped;
}

}  // namespace reckoner::source
