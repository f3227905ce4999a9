#include "semantic/attributes.h"

namespace reckoner::semantic {
namespace {

using plan::Expr;
using plan::make;
using plan::Operator;

class AttributeSettler {
public:
    explicit AttributeSettler(Binder& binder) : binder_(binder) {}

    Expr settle(const Expr& tree) {
        return plan::replaceNodes(tree, [this](const plan::Expression& node) -> Expr {
            if (node.as<plan::Attribute>() != nullptr) {
                return plan::castTo("VARCHAR", make(node.node));
            }
            if (node.is(plan::Call{.function = "nullif"}) && node.arguments.size() == 2) {
                refuseTextAsNumber(settle(node.arguments[0]), settle(node.arguments[1]));
                refuseTextAsNumber(settle(node.arguments[1]), settle(node.arguments[0]));
            }
            const auto* relation = node.as<Operator>();
            return relation != nullptr && std::ranges::any_of(node.arguments, plan::mentions<plan::Attribute>)
                       ? settleRelation(*relation, node.arguments)
                       : nullptr;
        });
    }

private:
    Expr settleRelation(Operator relation, const std::vector<Expr>& sides) {
        if (relation == Operator::In && sides.size() > 2) {
            std::vector<Expr> alternatives;
            for (const Expr& candidate : std::span(sides).subspan(1)) {
                alternatives.push_back(make(Operator::In, {sides[0], candidate}));
            }
            return settle(make(Operator::Or, alternatives));
        }
        if (relation == Operator::NotEqual) {
            return settle(make(Operator::Not, {make(Operator::Equal, sides)}));
        }
        if (relation == Operator::Distinct &&
            (sides[0]->as<plan::Attribute>() != nullptr || sides[1]->as<plan::Attribute>() != nullptr)) {
            const Expr no = plan::castTo("BOOLEAN", plan::textLiteral("false"));
            return settle(
                make(Operator::Not, {make(Operator::Coalesce, {make(Operator::Equal, sides), no})}));
        }
        const auto swapped = plan::mirrored(relation);
        if (!swapped && relation != Operator::In && relation != Operator::Distinct) {
            return nullptr;
        }
        if (Expr exact = compareExactly(sides[0], relation, sides[1])) {
            return exact;
        }
        if (Expr exact = swapped ? compareExactly(sides[1], *swapped, sides[0]) : nullptr) {
            return exact;
        }
        std::vector settled = {settle(sides[0]), settle(sides[1])};
        // A lambda's variable has no type here, so it is matched with an attribute as text.
        for (const size_t side : {0, 1}) {
            const bool isMatch = relation == Operator::Equal || relation == Operator::In;
            if (isMatch && sides[1 - side]->as<plan::Attribute>() != nullptr &&
                plan::mentions<plan::Variable>(sides[side])) {
                settled[side] = plan::castTo("VARCHAR", settled[side]);
            }
        }
        refuseTextAsNumber(settled[0], settled[1]);
        refuseTextAsNumber(settled[1], settled[0]);
        return make(relation, settled);
    }

    /// Nothing inside a lambda, where a side cannot be typed alone.
    std::optional<plan::Output> typeOf(const Expr& side) {
        return plan::mentions<plan::Variable>(side) ? std::nullopt : std::optional(binder_.typed(side));
    }

    Expr compareExactly(const Expr& value, Operator relation, const Expr& other) {
        const auto* attribute = other->as<plan::Attribute>();
        const auto typed = attribute == nullptr ? std::nullopt : typeOf(settle(value));
        if (!typed || (typed->type.holdsBytes() && typed->engineType != "VARCHAR")) {
            return nullptr;
        }
        return make(relation, {typed->expression, make(plan::Attribute{.name = attribute->name,
                                                                       .engineType = typed->engineType})});
    }

    void refuseTextAsNumber(const Expr& text, const Expr& other) {
        const auto first = plan::mentions<plan::Attribute>(text) ? typeOf(text) : std::nullopt;
        const auto second = first && first->type.holdsBytes() ? typeOf(other) : std::nullopt;
        if (second && !second->type.holdsBytes()) {
            throw Error(Fault::InvalidProject,
                        "text made from an attribute is compared with a value of type {}: cast it, or write "
                        "the attribute alone",
                        kindName(second->type.kind));
        }
    }

    Binder& binder_;
};

}  // namespace

Expr settleAttributes(const Expr& policy, Binder& binder) {
    return AttributeSettler(binder).settle(policy);
}

}  // namespace reckoner::semantic
