#include "semantic/guard.h"

#include "base/error.h"
#include "base/overloaded.h"
#include "base/text.h"
#include "dialect/duckdb/statements.h"
#include "duck/types.h"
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

/// The tree once for each value of the first attribute in it that has several.
std::vector<plan::Expr> oncePerValue(const plan::Expr& tree, const identity::Principal& principal) {
    const plan::Attribute* list = nullptr;
    const auto isList = [&](const plan::Expression& node) {
        list = node.as<plan::Attribute>();
        return list != nullptr && valuesOf(principal, list->name).size() > 1;
    };
    if (!plan::anyNode(tree, isList)) {
        return {tree};
    }
    std::vector<plan::Expr> trees;
    for (const std::string& value : valuesOf(principal, list->name)) {
        trees.push_back(plan::replaceNodes(tree, [&](const plan::Expression& node) {
            return node.is(*list) ? plan::make(plan::Parameter{.text = value}) : nullptr;
        }));
    }
    return trees;
}

Condition conditionFor(Operator relation, std::vector<Operand> operands) {
    if (relation == Operator::In || relation == Operator::Equal) {
        return equalToAny(std::move(operands));
    }
    const Limit limit{.operand = operands.front(),
                      .included = relation == Operator::LessOrEqual || relation == Operator::GreaterOrEqual};
    const bool below = relation == Operator::Less || relation == Operator::LessOrEqual;
    return below ? between(std::nullopt, limit) : between(limit, std::nullopt);
}

plan::Filter filterFor(const LateTest& test, std::optional<Condition> condition) {
    if (!condition) {
        return plan::Filter::never();
    }
    condition->negated = test.negated;
    return plan::Filter::of(ColumnTest{.column = test.column, .condition = std::move(*condition)});
}

/// Nothing if a value is not of the type. A list may simply lose such a value where that can only hide rows.
std::optional<Condition> compareWithAttribute(Operator relation, const plan::Attribute& attribute,
                                              bool mayLoseValues, const GuardContext& context) {
    const bool isList = relation == Operator::In;
    const Type type = duck::typeOf(attribute.engineType);
    std::vector<Operand> operands;
    for (const std::string& text : isList ? valuesOf(context.principal, attribute.name)
                                          : onlyValueOf(context.principal, attribute.name)) {
        if (auto operand = readOperand(text, type, context.database.options().timeZone)) {
            operands.push_back(std::move(*operand));
        } else if (!isList || !mayLoseValues) {
            return std::nullopt;
        }
    }
    return conditionFor(relation, std::move(operands));
}

plan::Expr withAttributes(const plan::Expr& tree, const GuardContext& context) {
    return plan::replaceNodes(tree, [&](const plan::Expression& node) -> plan::Expr {
        if (const auto* attribute = node.as<plan::Attribute>()) {
            return plan::make(
                plan::Parameter{.text = onlyValueOf(context.principal, attribute->name).front()});
        }
        const auto* compared =
            node.arguments.size() == 2 ? node.arguments[1]->as<plan::Attribute>() : nullptr;
        if (compared != nullptr && !compared->engineType.empty()) {
            auto condition = compareWithAttribute(*node.as<Operator>(), *compared, false, context);
            if (!condition) {
                throw Error(Fault::Forbidden, "your attribute {} must be {}", quote(compared->name),
                            exampleOf(duck::typeOf(compared->engineType)));
            }
            return plan::make(
                plan::Match{.condition = std::make_shared<const Condition>(std::move(*condition)),
                            .engineType = compared->engineType},
                {withAttributes(node.arguments[0], context)});
        }
        if (!node.is(Operator::In)) {
            return nullptr;
        }
        std::vector<plan::Expr> arguments = {withAttributes(node.arguments.front(), context)};
        for (const plan::Expr& candidate : std::span(node.arguments).subspan(1)) {
            for (const plan::Expr& each : oncePerValue(candidate, context.principal)) {
                arguments.push_back(withAttributes(each, context));
            }
        }
        return plan::make(Operator::In, std::move(arguments));
    });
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
    return filterFor(
        test, operand.transform([&](const Operand& value) { return conditionFor(test.relation, {value}); }));
}

plan::Filter resolveGuard(const Guard& guard, const GuardContext& context) {
    const auto isLacking = [&](const std::string& attribute) {
        return valuesOf(context.principal, attribute).empty();
    };
    if (std::ranges::any_of(guard.attributes, isLacking)) {
        return plan::Filter::never();
    }
    const Overloaded resolve{
        [](const ColumnTest& test) { return plan::Filter::of(test); },
        [&](LateTest test) {
            if (const auto* attribute = test.value.expression->as<plan::Attribute>()) {
                return filterFor(test,
                                 compareWithAttribute(test.relation, *attribute, !test.negated, context));
            }
            test.value.expression = withAttributes(test.value.expression, context);
            duck::Connection connection = context.database.connect(context.stop);
            return evaluateLateTest(test, connection, context.now);
        },
        [&](const plan::Probe& probe) {
            return plan::Filter::of(
                plan::Probe{.column = probe.column, .predicate = withAttributes(probe.predicate, context)});
        },
    };
    return guard.tests.map([&](const auto& test) { return std::visit(resolve, test); });
}

}  // namespace reckoner::semantic
