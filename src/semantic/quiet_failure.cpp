#include "semantic/quiet_failure.h"

#include "base/text.h"
#include "dialect/duckdb/statements.h"

namespace reckoner::semantic {
namespace {

using plan::Expr;
using plan::make;
using plan::Operator;

/// TRY does not catch all that these throw.
constexpr auto loudFunctions =
    std::to_array<std::string_view>({"error", "list_reduce", "array_reduce", "reduce", "like_escape",
                                     "not_like_escape", "ilike_escape", "not_ilike_escape"});

/// Nor these, but they throw so only for an unknown unit or zone, or one that does not suit the type.
constexpr auto unitFunctions = std::to_array<std::string_view>(
    {"date_diff",        "datediff",  "date_part",   "datepart",   "date_sub",      "datesub",
     "date_trunc",       "datetrunc", "time_bucket", "timezone",   "timezone_hour", "timezone_minute",
     "make_timestamptz", "dayofweek", "dayofyear",   "era",        "isodow",        "isoyear",
     "julian",           "week",      "weekday",     "weekofyear", "yearweek"});

bool variesByRow(const Expr& tree) {
    return plan::mentions<plan::Field>(tree) || plan::mentions<plan::Variable>(tree);
}

[[noreturn]] void refuseLoudCall(const std::string& function, std::string_view how) {
    throw Error(Fault::InvalidProject,
                "an editor cannot call {}{} on protected data, since its failure could tell of hidden rows",
                quote(function), how);
}

/// Null for what may name a unit or zone.
Expr sampleLike(const plan::Output& value) {
    static const std::map<Kind, std::string> samples = {{Kind::Date, "2020-01-01"},
                                                        {Kind::Timestamp, "2020-01-01"},
                                                        {Kind::TimestampTz, "2020-01-01"},
                                                        {Kind::Time, "01:00:00"},
                                                        {Kind::Integer, "1"},
                                                        {Kind::Decimal, "0"},
                                                        {Kind::Double, "1"}};
    if (value.engineType == "INTERVAL") {
        return plan::castTo(value.engineType, plan::textLiteral("1 day"));
    }
    const auto sample = samples.find(value.type.kind);
    return sample == samples.end() ? nullptr
                                   : plan::castTo(value.engineType, plan::textLiteral(sample->second));
}

/// Makes the call once, on made-up values, so that it fails now if it ever can.
void tryUnits(const plan::Call& call, std::vector<Expr> arguments, Binder& binder) {
    for (Expr& argument : arguments) {
        if (plan::mentions<plan::Variable>(argument)) {
            refuseLoudCall(call.function, " in or around a lambda");
        }
        if (variesByRow(argument)) {
            const bool isWidth = call.function == "time_bucket" && &argument == arguments.data();
            argument = isWidth ? nullptr : sampleLike(binder.typed(argument));
        }
        if (!argument) {
            refuseLoudCall(call.function, " with a unit or zone that varies");
        }
    }
    const Expr trial = plan::isNotNull(make(Operator::Try, {make(call, std::move(arguments))}));
    binder.connection().rows(dialect::duckdb::valueSql(binder.typed(trial), 0));
}

void requireCatchable(const Expr& tree, Binder& binder) {
    plan::anyNode(tree, [&](const plan::Expression& node) {
        const auto* call = node.as<plan::Call>();
        if (call == nullptr) {
            return false;
        }
        if (std::ranges::contains(loudFunctions, call->function) ||
            (call->function == "array_length" && node.arguments.size() > 1)) {
            refuseLoudCall(call->function, "");
        }
        if (std::ranges::contains(unitFunctions, call->function)) {
            tryUnits(*call, node.arguments, binder);
        }
        return false;
    });
}

// DuckDB computes what two expressions have in common once, outside their TRY, unless it is in a branch of a
// CASE. So `x` becomes `try(case when field is null then x else x end)`.
Expr caught(const Expr& value) {
    std::vector<plan::Field> fields;
    plan::collectFields(value, fields);
    if (fields.empty()) {
        return make(Operator::Try, {value});
    }
    const Expr either = make(Operator::IsNull, {make(fields.front())});
    return make(Operator::Try, {make(Operator::Case, {either, value, value})});
}

Expr quietValue(const Expr& value, Binder& binder) {
    // Copies are counted, by a window, of an aggregate's arguments, which are quiet already.
    if (value->arguments.empty() || plan::mentions<plan::Copies>(value)) {
        return value;
    }
    requireCatchable(value, binder);
    return beforeQuieting(value) == value ? caught(value) : value;
}

/// The type that two values are compared in, or nothing if that is left to the comparison.
std::optional<std::string> comparedAs(const Expr& left, const Expr& right, Binder& binder) {
    try {
        return binder.typed(make(Operator::Coalesce, {left, right})).engineType;
    } catch (const Error& error) {
        return error.fault() == Fault::InvalidProject ? std::nullopt : throw;
    }
}

Expr quietConjunct(const Expr& condition, Binder& binder) {
    const auto* relation = condition->as<Operator>();
    std::vector<Expr> sides = condition->arguments;
    const auto type = relation != nullptr && plan::mirrored(*relation)
                          ? comparedAs(sides[0], sides[1], binder)
                          : std::nullopt;
    if (!type) {
        return quietValue(plan::castTo("BOOLEAN", condition), binder);
    }
    for (Expr& side : sides) {
        const bool hasType = binder.typed(side).engineType == *type && side->as<plan::Literal>() == nullptr;
        side = quietValue(hasType ? side : plan::castTo(*type, side), binder);
    }
    return make(*relation, std::move(sides));
}

}  // namespace

Expr quietCondition(const Expr& condition, Binder& binder) {
    Expr all;
    for (const Expr& conjunct : plan::conjunctsOf(condition)) {
        all = plan::both(all, quietConjunct(conjunct, binder));
    }
    return all;
}

plan::AggregateParts quietAggregate(plan::AggregateParts call, Binder& binder) {
    for (Expr& argument : call.arguments) {
        // Later arguments, such as a quantile, may have to stay constants.
        if (&argument == call.arguments.data() || variesByRow(argument)) {
            argument = quietValue(argument, binder);
        }
    }
    for (plan::AggregateParts::OrderKey& key : call.order) {
        key.value = quietValue(key.value, binder);
    }
    if (call.filter) {
        call.filter = quietValue(call.filter, binder);
    }
    return call;
}

Expr beforeQuieting(const Expr& value) {
    if (!value->is(Operator::Try)) {
        return value;
    }
    const Expr& inside = value->arguments[0];
    const bool isBranched = inside->is(Operator::Case) && plan::mentions<plan::Field>(inside);
    const Expr& written = isBranched ? inside->arguments[1] : inside;
    return plan::sameTree(value, caught(written)) ? written : value;
}

void quieten(std::span<plan::Output> outputs, Binder& binder) {
    for (plan::Output& output : outputs) {
        // The one type that may not fit a Batch.
        if (output.engineType.contains("UHUGEINT")) {
            throw Error(Fault::InvalidProject, "{} holds UHUGEINT: cast it to HUGEINT", quote(output.name));
        }
        output.expression = quietValue(output.expression, binder);
    }
}

void quieten(plan::Rows& rows, Binder& binder) {
    for (plan::Join& join : rows.joins) {
        join.condition = quietCondition(join.condition, binder);
    }
    for (Expr& condition : rows.conditions) {
        condition = quietCondition(condition, binder);
    }
    quieten(rows.outputs, binder);
}

}  // namespace reckoner::semantic
