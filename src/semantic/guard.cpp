#include "semantic/guard.h"

#include "base/error.h"
#include "base/overloaded.h"
#include "base/text.h"
#include "dialect/duckdb/statements.h"
#include "semantic/comparison.h"

namespace reckoner::semantic {
namespace {

using plan::Operator;

/// Empty if the user lacks it. `user.name` is the token's user, unless an attribute says otherwise.
std::span<const std::string> valuesOf(const identity::Principal& principal, const std::string& attribute) {
    if (const auto found = principal.attributes.find(attribute); found != principal.attributes.end()) {
        return found->second;
    }
    return {&principal.name, attribute == "name" && !principal.name.empty() ? size_t{1} : size_t{0}};
}

std::span<const std::string> onlyValueOf(const identity::Principal& principal, const std::string& attribute) {
    const auto values = valuesOf(principal, attribute);
    if (values.size() > 1) {
        throw Error(Fault::Forbidden,
                    "your attribute {} has several values, but the row policy needs one: it can take a list "
                    "only after `in`",
                    quote(attribute));
    }
    return values;
}

plan::Expr withAttributes(const plan::Expr& tree, const identity::Principal& principal) {
    return plan::replaceNodes(tree, [&](const plan::Expression& node) -> plan::Expr {
        if (const auto* attribute = node.as<plan::Attribute>()) {
            return plan::make(plan::Parameter{.text = onlyValueOf(principal, attribute->name).front()});
        }
        if (!node.is(Operator::In)) {
            return nullptr;
        }
        std::vector<plan::Expr> arguments;
        for (const plan::Expr& argument : node.arguments) {
            const auto* list = arguments.empty() ? nullptr : argument->as<plan::Attribute>();
            if (list == nullptr) {
                arguments.push_back(withAttributes(argument, principal));
                continue;
            }
            for (const std::string& value : valuesOf(principal, list->name)) {
                arguments.push_back(plan::make(plan::Parameter{.text = value}));
            }
        }
        return plan::make(Operator::In, std::move(arguments));
    });
}

plan::Filter filterFor(const LateTest& test, std::vector<Operand> operands) {
    Condition condition;
    if (test.relation == Operator::In || test.relation == Operator::Equal) {
        condition = equalToAny(std::move(operands));
    } else {
        const Limit limit{
            .operand = operands.front(),
            .included = test.relation == Operator::LessOrEqual || test.relation == Operator::GreaterOrEqual};
        const bool below = test.relation == Operator::Less || test.relation == Operator::LessOrEqual;
        condition = below ? between(std::nullopt, limit) : between(limit, std::nullopt);
    }
    condition.negated = test.negated;
    return plan::Filter::of(ColumnTest{.column = test.column, .condition = std::move(condition)});
}

/// A value that is not of the column's type never lets a row through.
plan::Filter compareWithAttribute(const LateTest& test, const Type& type, const GuardContext& context) {
    const std::string& attribute = test.value.expression->as<plan::Attribute>()->name;
    const bool isList = test.relation == Operator::In;
    std::vector<Operand> operands;
    for (const std::string& text :
         isList ? valuesOf(context.principal, attribute) : onlyValueOf(context.principal, attribute)) {
        if (auto operand = readOperand(text, type, context.database.options().timeZone)) {
            operands.push_back(std::move(*operand));
        } else if (!isList || test.negated) {
            return plan::Filter::never();
        }
    }
    return filterFor(test, std::move(operands));
}

}  // namespace

plan::Filter evaluateLateTest(const LateTest& test, duck::Connection& connection, int64_t now) {
    std::optional<Operand> operand;
    const auto keep = [&](const Batch& batch) {
        const Vector& value = batch.columns.front();
        if (value.nulls[0] == 0 && value.type.holdsBytes()) {
            operand = std::string(value.bytes[0]);
        } else if (value.nulls[0] == 0) {
            operand = Placement{.floor = value.numbers[0], .ceiling = value.numbers[0]};
        }
    };
    connection.query(dialect::duckdb::valueSql(test.value, now), keep, std::span(&test.value.type, 1));
    return operand ? filterFor(test, {*operand}) : plan::Filter::never();
}

plan::Filter resolveGuard(const Guard& guard, std::span<const plan::Output> outputs,
                          const GuardContext& context) {
    const auto isLacking = [&](const std::string& attribute) {
        return valuesOf(context.principal, attribute).empty();
    };
    if (std::ranges::any_of(guard.attributes, isLacking)) {
        return plan::Filter::never();
    }
    const Overloaded resolve{
        [](const ColumnTest& test) { return plan::Filter::of(test); },
        [&](LateTest test) {
            if (test.value.expression->as<plan::Attribute>() != nullptr) {
                return compareWithAttribute(test, outputs[test.column].type, context);
            }
            test.value.expression = withAttributes(test.value.expression, context.principal);
            duck::Connection connection = context.database.connect(context.stop);
            return evaluateLateTest(test, connection, context.now);
        },
        [&](const plan::Probe& probe) {
            return plan::Filter::of(plan::Probe{
                .column = probe.column, .predicate = withAttributes(probe.predicate, context.principal)});
        },
    };
    return guard.tests.map([&](const auto& test) { return std::visit(resolve, test); });
}

}  // namespace reckoner::semantic
