#include "semantic/guard_compiler.h"

namespace reckoner::semantic {
namespace {

using plan::Expr;
using plan::make;
using plan::Operator;
using Tests = decltype(Guard::tests);

bool variesByRequest(const Expr& tree) {
    return plan::anyNode(tree, [](const plan::Expression& node) {
        return node.as<plan::Attribute>() != nullptr || node.is(plan::Clock::Now);
    });
}

bool isLate(const Expr& tree) {
    return plan::mentions<plan::Attribute>(tree) || plan::mentions<plan::Clock>(tree);
}

/// An attribute that makes the expression fail, as `'many'::integer` does, lets no row through.
Expr failingClosed(const Expr& tree) {
    return plan::mentions<plan::Attribute>(tree) ? make(Operator::Try, {tree}) : tree;
}

/// Whether comparing the stored form natively gives what SQL gives.
bool comparesNatively(const plan::Output& output) {
    const Kind kind = output.type.kind;
    return !output.type.holdsBytes()
               ? output.engineType != "TIME WITH TIME ZONE" && output.engineType != "FLOAT"
               : kind == Kind::String && output.engineType == "VARCHAR";
}

/// Pushes NOT down to the leaves, and gives each leaf the quickest form that keeps its meaning.
class GuardCompiler {
public:
    explicit GuardCompiler(OutputList& outputs) : outputs_(outputs), binder_(outputs.binder()) {}

    Tests compile(const Expr& condition, bool negated) {
        const auto* op = condition->as<Operator>();
        const std::vector<Expr>& operands = condition->arguments;
        if (op == nullptr || !isLate(condition)) {
            return compileWhole(condition, negated);
        }
        if (*op == Operator::Not) {
            return compile(operands[0], !negated);
        }
        if (*op == Operator::NotEqual) {
            return compile(make(Operator::Equal, operands), !negated);
        }
        if (*op == Operator::And || *op == Operator::Or) {
            return compileEach(operands, *op == Operator::Or, negated);
        }
        std::optional<Tests> simple;
        if (const auto swapped = plan::mirrored(*op);
            swapped || (*op == Operator::In && operands.size() == 2)) {
            simple = compileComparison(operands[0], *op, operands[1], negated);
            if (!simple && swapped) {
                simple = compileComparison(operands[1], *swapped, operands[0], negated);
            }
        }
        return simple ? *simple : compileWhole(condition, negated);
    }

private:
    Tests compileEach(std::span<const Expr> operands, bool isOr, bool negated) {
        Tests joined{.isOr = isOr != negated};
        for (const Expr& operand : operands) {
            joined.parts.push_back(compile(operand, negated));
        }
        return joined;
    }

    std::optional<Tests> compileComparison(const Expr& rowSide, Operator relation, const Expr& lateSide,
                                           bool negated) {
        if (variesByRequest(rowSide) || plan::mentions<plan::Field>(lateSide) || !isLate(lateSide)) {
            return std::nullopt;
        }
        LateTest test{.relation = relation, .negated = negated, .value = {.expression = lateSide}};
        if (lateSide->as<plan::Attribute>() != nullptr) {
            test.column = outputs_.add(rowSide, true);
            return Tests::of(test);
        }
        if (relation == Operator::In && plan::mentions<plan::Attribute>(lateSide)) {
            return std::nullopt;  // it stands for several values
        }
        // Both sides take the type that SQL would compare them in.
        const auto common = commonType(rowSide, lateSide);
        if (!common || !comparesNatively(*common)) {
            return std::nullopt;
        }
        test.column = outputs_.add(binder_.typed(rowSide).engineType == common->engineType
                                       ? rowSide
                                       : plan::castTo(common->engineType, rowSide),
                                   true);
        test.value = *common;
        test.value.expression =
            failingClosed(plan::castTo(common->engineType, outputs_.withTodayFixed(lateSide)));
        if (variesByRequest(lateSide)) {
            return Tests::of(test);
        }
        return evaluateLateTest(test, binder_.connection(), 0).map([](const auto& known) {
            return Tests::of(std::get<ColumnTest>(known));
        });
    }

    std::optional<plan::Output> commonType(const Expr& left, const Expr& right) {
        try {
            return binder_.typed(make(Operator::Coalesce, {left, right}));
        } catch (const Error& error) {
            return error.fault() == Fault::InvalidProject ? std::nullopt : throw;
        }
    }

    Tests compileWhole(const Expr& condition, bool negated) {
        if (variesByRequest(condition)) {
            return compileProbe(negated ? make(Operator::Not, {condition}) : condition);
        }
        const Int128 wanted = negated ? 0 : 1;
        return Tests::of(ColumnTest{.column = outputs_.add(plan::castTo("BOOLEAN", condition), true),
                                    .condition = {.values = numberSet({{.low = wanted, .high = wanted}})}});
    }

    /// The fields that the condition reads are stored as one JSON array, so its dictionary lists each
    /// combination once, and the engine need only test those.
    Tests compileProbe(const Expr& condition) {
        std::vector<plan::Field> fields;
        plan::collectFields(condition, fields);
        std::vector<Expr> texts;
        texts.reserve(fields.size());
        for (const plan::Field& field : fields) {
            texts.push_back(plan::castTo("VARCHAR", make(field)));
        }
        const Expr predicate =
            plan::replaceNodes(outputs_.withTodayFixed(condition), [&](const plan::Expression& node) -> Expr {
                const auto* field = node.as<plan::Field>();
                if (field == nullptr) {
                    return nullptr;
                }
                const Expr path = plan::textLiteral(
                    std::format("$[{}]", std::ranges::find(fields, *field) - fields.begin()));
                return plan::castTo(field->engineType, make(plan::Call{.function = "json_extract_string"},
                                                            {make(plan::probedValue), path}));
            });
        return Tests::of(
            plan::Probe{.column = outputs_.add(make(plan::Call{.function = "json_array"}, texts)),
                        .predicate = failingClosed(predicate)});
    }

    OutputList& outputs_;
    Binder& binder_;
};

}  // namespace

void addToGuard(Guard& guard, const Expr& condition, OutputList& outputs) {
    guard.tests.parts.push_back(GuardCompiler(outputs).compile(condition, false));
    plan::anyNode(condition, [&](const plan::Expression& node) {
        if (const auto* attribute = node.as<plan::Attribute>()) {
            guard.attributes.push_back(attribute->name);
        }
        return false;
    });
}

}  // namespace reckoner::semantic
