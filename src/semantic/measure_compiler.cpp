#include "semantic/measure_compiler.h"

#include "base/text.h"

namespace reckoner::semantic {
namespace {

using plan::Expr;

/// Measures may name later ones, so each is bound with stand-ins for the others, which are then expanded.
class MeasureCompiler {
public:
    MeasureCompiler(std::span<const catalog::MeasureSpec> specs, const MomentFinder& findMoment,
                    ReportBuilder& builder, AggregateList& aggregates)
        : specs_(specs),
          findMoment_(findMoment),
          builder_(builder),
          aggregates_(aggregates),
          scope_{.rows = &builder.scope()},
          drafts_(specs.size()) {
        for (size_t i = 0; i < specs.size(); ++i) {
            scope_.values.try_emplace(asciiLower(specs[i].name.value),
                                      plan::make(plan::Field{.column = std::to_string(i)}));
        }
    }

    CompiledMeasures compile() {
        for (size_t i = 0; i < specs_.size(); ++i) {
            if (const Draft& draft = drafted(i); draft.expression) {
                compiled_.measures.push_back(draft.measure);
            }
        }
        return std::move(compiled_);
    }

private:
    struct Draft {
        bool isTried = false;
        Measure measure;
        /// On the measure's inputs. Null if it is broken.
        Expr expression;
    };

    const Draft& drafted(size_t index) {
        refuseCycle(index);
        Draft& draft = drafts_[index];
        if (std::exchange(draft.isTried, true)) {
            return draft;
        }
        const catalog::MeasureSpec& spec = specs_[index];
        std::optional<size_t> last;
        if (spec.last && !builder_.attempt(spec.last->at, [&] { last = findMoment_(spec.last->value); })) {
            return draft;
        }
        expanding_.push_back(index);
        builder_.attempt(spec.sql.at, [&] { fill(draft, spec, last); });
        expanding_.pop_back();
        return draft;
    }

    void refuseCycle(size_t index) const {
        constexpr size_t mostLevels = 32;
        std::vector<std::string> names;
        for (auto step = std::ranges::find(expanding_, index); step != expanding_.end(); ++step) {
            names.push_back(specs_[*step].name.value);
        }
        if (!names.empty()) {
            throw Error(Fault::InvalidProject, "the measure {} is defined by itself: {} -> {}",
                        quote(names[0]), join(names, " -> "), names[0]);
        }
        if (expanding_.size() == mostLevels) {
            throw Error(Fault::InvalidProject, "measures name later ones more than {} deep", mostLevels);
        }
    }

    void fill(Draft& draft, const catalog::MeasureSpec& spec, std::optional<size_t> last) {
        Binder& binder = builder_.outputs().binder();
        Measure& measure = draft.measure;
        measure.name = spec.name.value;
        measure.label = spec.label.value_or(measure.name);
        measure.format = spec.format.is_null() ? "" : jsonText(spec.format);
        const Expr bound =
            builder_.outputs().withTodayFixed(builder_.noteClock(binder.bind(spec.sql.value, scope_)));
        const Expr expression = plan::replaceNodes(bound, [&](const plan::Expression& node) -> Expr {
            if (node.as<plan::AggregateCall>() != nullptr) {
                builder_.noteComputed(spec.sql.at, plan::make(node.node, node.arguments));
                return addInput(measure, inputFor(plan::AggregateParts::of(node), measure.name), last);
            }
            const auto* other = node.as<plan::Field>();
            return other == nullptr ? nullptr : expand(drafted(std::stoul(other->column)), measure, last);
        });
        measure.formula = Formula(expression, binder);
        draft.expression = expression;
    }

    MeasureInput inputFor(plan::AggregateParts call, const std::string& measure) {
        std::optional<size_t> filter;
        if (call.filter) {
            if (const Kind kind = builder_.outputs().binder().typed(call.filter).type.kind;
                kind != Kind::Boolean) {
                throw Error(Fault::InvalidProject, "a `filter` must be true or false, but this is of type {}",
                            kindName(kind));
            }
            filter = builder_.outputs().add(call.filter, true);
            builder_.nameNewOutputs(measure + " filter");
        }
        if (call.function != "count") {
            compiled_.aggregated.append_range(call.arguments);
        }
        Expr written = call.joined();
        return {.aggregate = aggregates_.add(std::move(call), measure),
                .filter = filter,
                .written = std::move(written)};
    }

    static Expr expand(const Draft& named, Measure& measure, std::optional<size_t> last) {
        if (!named.expression) {
            throw catalog::AlreadyReported();
        }
        return plan::replaceNodes(named.expression, [&](const plan::Expression& node) {
            const auto* input = node.as<plan::Field>();
            return input == nullptr
                       ? nullptr
                       : addInput(measure, named.measure.inputs[std::stoul(input->column)], last);
        });
    }

    static Expr addInput(Measure& measure, MeasureInput input, std::optional<size_t> last) {
        if (last && input.last && input.last != last) {
            throw Error(Fault::InvalidProject, "{} names a balance whose `last` is another dimension",
                        quote(measure.name));
        }
        input.last = last ? last : input.last;
        auto found = std::ranges::find_if(measure.inputs, [&](const MeasureInput& other) {
            return other.aggregate == input.aggregate && other.last == input.last;
        });
        if (found == measure.inputs.end()) {
            found = measure.inputs.insert(found, input);
        }
        return Formula::input(found - measure.inputs.begin(), input.aggregate->call.engineType);
    }

    std::span<const catalog::MeasureSpec> specs_;
    const MomentFinder& findMoment_;
    ReportBuilder& builder_;
    AggregateList& aggregates_;
    Scope scope_;
    std::vector<Draft> drafts_;
    std::vector<size_t> expanding_;
    CompiledMeasures compiled_;
};

}  // namespace

CompiledMeasures compileMeasures(std::span<const catalog::MeasureSpec> specs, const MomentFinder& findMoment,
                                 ReportBuilder& builder, AggregateList& aggregates) {
    return MeasureCompiler(specs, findMoment, builder, aggregates).compile();
}

}  // namespace reckoner::semantic
