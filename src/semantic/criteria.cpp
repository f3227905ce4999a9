#include "semantic/criteria.h"

#include "base/error.h"
#include "base/text.h"
#include "semantic/comparison.h"
#include "semantic/request_json.h"

namespace reckoner::semantic {
namespace {

constexpr size_t mostCriteria = 1000;
constexpr size_t mostValues = 10'000;
constexpr size_t mostNesting = 16;

/// The values of one criterion.
struct Values {
    std::span<const Json> items;
    const CriterionField& field;
    const TimeZone& zone;

    [[nodiscard]] std::string text(size_t i) const {
        if (items[i].is_null()) {
            throw Error(Fault::InvalidRequest,
                        "null is a value only for between; to test {} for null, use isNull", quote(field.id));
        }
        return scalarText(items[i], "a criterion's value");
    }

    [[nodiscard]] Operand operand(size_t i) const {
        const std::string written = text(i);
        auto read = readOperand(written, field.type, zone);
        if (!read) {
            throw Error(Fault::InvalidRequest, "{} is of type {} and needs {}, not {}", quote(field.id),
                        kindName(field.type.kind), exampleOf(field.type), quote(written));
        }
        return std::move(*read);
    }

    [[nodiscard]] Condition any() const {
        std::vector<Operand> operands;
        operands.reserve(items.size());
        for (size_t i = 0; i < items.size(); ++i) {
            operands.push_back(operand(i));
        }
        return equalToAny(std::move(operands));
    }

    [[nodiscard]] Condition everyOther() const {
        Condition condition = any();
        condition.negated = condition.matchesNull = true;
        return condition;
    }

    [[nodiscard]] Limit limit(bool included) const { return {.operand = operand(0), .included = included}; }

    [[nodiscard]] std::optional<Limit> end(size_t i) const {
        return items[i].is_null() ? std::nullopt : std::optional(Limit{.operand = operand(i)});
    }

    [[nodiscard]] Condition search(bool atStart) const {
        if (!field.type.holdsBytes() || field.type.kind == Kind::Binary) {
            throw Error(Fault::InvalidRequest, "{} searches text, but {} is of type {}",
                        atStart ? "startsWith" : "contains", quote(field.id), kindName(field.type.kind));
        }
        return {.values = TextSearch{.text = folded(text(0)), .atStart = atStart}};
    }
};

struct CriterionOperator {
    std::string_view name;
    /// Unset for any number.
    std::optional<size_t> valueCount;
    Condition (*condition)(const Values&);
};

constexpr auto criterionOperators = std::to_array<CriterionOperator>({
    {"between", 2, [](const Values& v) { return between(v.end(0), v.end(1)); }},
    {"eq", 1, [](const Values& v) { return v.any(); }},
    {"in", std::nullopt, [](const Values& v) { return v.any(); }},
    {"ne", 1, [](const Values& v) { return v.everyOther(); }},
    {"notIn", std::nullopt, [](const Values& v) { return v.everyOther(); }},
    {"lt", 1, [](const Values& v) { return between(std::nullopt, v.limit(false)); }},
    {"lte", 1, [](const Values& v) { return between(std::nullopt, v.limit(true)); }},
    {"gt", 1, [](const Values& v) { return between(v.limit(false), std::nullopt); }},
    {"gte", 1, [](const Values& v) { return between(v.limit(true), std::nullopt); }},
    {"contains", 1, [](const Values& v) { return v.search(false); }},
    {"startsWith", 1, [](const Values& v) { return v.search(true); }},
    {"isNull", 0, [](const Values&) { return Condition::isNull(); }},
    {"isNotNull", 0, [](const Values&) { return Condition::isNotNull(); }},
});

const CriterionOperator& operatorOf(const Json& criterion) {
    const Json* written = member(criterion, "operator");
    const std::string name = written == nullptr ? "" : scalarText(*written, "operator");
    const auto* found = std::ranges::find_if(
        criterionOperators, [&](const auto& known) { return equalIgnoringAsciiCase(known.name, name); });
    if (found != criterionOperators.end()) {
        return *found;
    }
    std::vector<std::string> names;
    names.reserve(criterionOperators.size());
    for (const CriterionOperator& known : criterionOperators) {
        names.emplace_back(known.name);
    }
    throw Error(Fault::InvalidRequest, "a criterion's operator must be one of {}, not {}{}",
                join(names, ", "), quote(name), didYouMean(name, names));
}

class CriteriaReader {
public:
    CriteriaReader(const FieldFinder& findField, const TimeZone& zone) : findField_(findField), zone_(zone) {}

    std::vector<plan::Filter> readAll(std::span<const Json> criteria, size_t depth) {
        if (depth > mostNesting) {
            throw Error(Fault::InvalidRequest, "anyOf is nested more than {} deep", mostNesting);
        }
        criteria_ += criteria.size();
        if (criteria_ > mostCriteria) {
            throw Error(Fault::InvalidRequest, "a request may have at most {} criteria",
                        groupedDigits(mostCriteria));
        }
        std::vector<plan::Filter> filters;
        filters.reserve(criteria.size());
        for (const Json& criterion : criteria) {
            if (criterion.is_object() && criterion.contains("anyOf")) {
                requireKeys(criterion, "an anyOf criterion", {"anyOf"});
                filters.push_back(plan::Filter::anyOf(readAll(listAt(criterion, "anyOf"), depth + 1)));
            } else {
                filters.push_back(plan::Filter::of(readTest(criterion)));
            }
        }
        return filters;
    }

private:
    ColumnTest readTest(const Json& criterion) {
        requireKeys(criterion, "a criterion", {"dataSetId", "fieldId", "operator", "values"});
        const CriterionField field = findField_(criterion);
        const CriterionOperator& op = operatorOf(criterion);
        const Values values{.items = listAt(criterion, "values"), .field = field, .zone = zone_};
        if (op.valueCount && values.items.size() != op.valueCount) {
            throw Error(Fault::InvalidRequest, "{} on {} takes {} value{}, not {}", op.name, quote(field.id),
                        *op.valueCount, op.valueCount == 1 ? "" : "s", values.items.size());
        }
        values_ += values.items.size();
        if (values_ > mostValues) {
            throw Error(Fault::InvalidRequest, "a request's criteria may have at most {} values in all",
                        groupedDigits(mostValues));
        }
        return {.column = field.column, .condition = op.condition(values)};
    }

    const FieldFinder& findField_;
    const TimeZone& zone_;
    size_t criteria_ = 0;
    size_t values_ = 0;
};

}  // namespace

plan::Filter readCriteria(std::span<const Json> criteria, const FieldFinder& findField,
                          const TimeZone& zone) {
    return plan::Filter::allOf(CriteriaReader(findField, zone).readAll(criteria, 0));
}

}  // namespace reckoner::semantic
