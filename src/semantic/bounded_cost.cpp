#include "semantic/bounded_cost.h"

#include <numeric>

#include "base/text.h"
#include "plan/functions.h"
#include "semantic/join_keys.h"

namespace reckoner::semantic {
namespace {

using plan::Expr;

// In bytes. Doubles, so that no product overflows.
constexpr double sizeOfNumber = 16;
constexpr double sizeOfText = 100;
constexpr double mostWorkOnARow = 2'000'000;

/// Each with the place of the argument that says how long its result is.
constexpr auto paddingFunctions = std::to_array<std::pair<std::string_view, size_t>>(
    {{"repeat", 1}, {"lpad", 1}, {"rpad", 1}, {"to_base", 2}});

/// Their result may be some times as long as their arguments. So may those whose name has `json`.
constexpr double widening = 8;
constexpr auto wideningFunctions = std::to_array<std::string_view>(
    {"base64", "bin", "hex", "to_base64", "to_binary", "to_hex", "regexp_escape", "url_encode", "strftime",
     "translate", "list_zip", "concat_ws", "parse_path", "split", "str_split", "string_split",
     "string_to_array"});

/// Their time may be the square of their arguments' length. So may that of those whose name has `regex`.
constexpr auto quadraticFunctions =
    std::to_array<std::string_view>({"damerau_levenshtein", "editdist3", "levenshtein", "jaro_similarity",
                                     "jaro_winkler_similarity", "json_contains", "list_intersect"});

constexpr auto patternOperators = std::to_array<std::string_view>({"~~", "!~~", "~~*", "!~~*", "~~~"});
constexpr auto numberFunctions = std::to_array<std::string_view>(
    {"-", "*", "/", "//", "%", "length", "len", "strlen", "strpos", "instr", "position"});

[[noreturn]] void refuseUnbounded(std::string_view what, std::string_view otherRemedy = "") {
    throw Error(Fault::InvalidProject,
                "{}, and a snapshot is built on rows that are hidden from editors too: {}add `accelerate: "
                "false`, so that only each user's own rows are computed",
                what, otherRemedy);
}

bool hasAnyLength(std::string_view engineType) {
    constexpr auto marks =
        std::to_array<std::string_view>({"CHAR", "TEXT", "STRING", "JSON", "BLOB", "BIT", "BIGNUM", "VARINT",
                                         "VARIANT", "[", "STRUCT", "MAP", "UNION"});
    return std::ranges::any_of(marks, [&](std::string_view mark) { return engineType.contains(mark); });
}

const std::string& constantArgument(const plan::Expression& call, size_t place) {
    const auto* literal = call.arguments.at(place)->as<plan::Literal>();
    if (literal == nullptr) {
        refuseUnbounded(std::format("the cost of {} has no bound unless its argument {} is a constant",
                                    quote(call.as<plan::Call>()->function), place + 1));
    }
    return literal->text;
}

/// Of all the runs of digits in the text, which may be widths.
double sumOfNumbersIn(std::string_view text) {
    double sum = 0;
    double run = 0;
    for (const char c : text) {
        const bool isDigit = c >= '0' && c <= '9';
        sum += isDigit ? 0 : run;
        run = isDigit ? (run * 10) + (c - '0') : 0;
    }
    return sum + run;
}

/// Works out the longest that each value can be, and adds up the work on them.
class CostEstimate {
public:
    double sizeOf(const Expr& tree) {
        std::vector<double> sizes;
        sizes.reserve(tree->arguments.size());
        for (const Expr& argument : tree->arguments) {
            sizes.push_back(sizeOf(argument));
        }
        const double size = sizeOfNode(*tree, sizes);
        spend(size);
        return size;
    }

private:
    using Sizes = std::span<const double>;

    static double sumOf(Sizes sizes) { return std::accumulate(sizes.begin(), sizes.end(), 1.0); }

    void spend(double work) {
        work_ += work;
        if (work_ > mostWorkOnARow) {
            refuseUnbounded("this expression could take too much time or memory on one row",
                            "simplify it, or ");
        }
    }

    double sizeOfNode(const plan::Expression& node, Sizes sizes) {
        if (const auto* literal = node.as<plan::Literal>()) {
            return 1 + static_cast<double>(literal->text.size());
        }
        if (const auto* field = node.as<plan::Field>()) {
            return hasAnyLength(field->engineType) ? sizeOfText : sizeOfNumber;
        }
        if (const auto* cast = node.as<plan::Cast>()) {
            return sizeOfCast(cast->engineType, sizes[0]);
        }
        if (const auto* call = node.as<plan::Call>()) {
            return sizeOfCall(call->function, node, sizes);
        }
        if (const auto* op = node.as<plan::Operator>()) {
            const bool isTruth = *op <= plan::Operator::In;
            return isTruth ? 1 : std::ranges::max(sizes);
        }
        return sizes.empty() ? sizeOfText : sumOf(sizes);
    }

    double sizeOfCast(std::string_view engineType, double size) {
        if (engineType.contains("BIGNUM") || engineType.contains("VARINT")) {
            spend(size * size * widening);
        }
        // Even a null of a type such as INTEGER[100000] takes its whole room.
        double elements = 1;
        for (const auto part : std::views::split(engineType, '[') | std::views::drop(1)) {
            elements *= std::max(1.0, sumOfNumbersIn(std::string_view(part)));
        }
        return elements * (hasAnyLength(engineType) ? size * widening : sizeOfNumber);
    }

    double sizeOfCall(std::string_view function, const plan::Expression& call, Sizes sizes) {
        const double sum = sumOf(sizes);
        if (function.contains("regex") || std::ranges::contains(quadraticFunctions, function)) {
            spend(sum * sum);
        }
        const auto* padding =
            std::ranges::find(paddingFunctions, function, [](const auto& entry) { return entry.first; });
        if (padding != paddingFunctions.end() && sizes.size() > padding->second) {
            const std::string& written = constantArgument(call, padding->second);
            const double count = isDigits(written) ? sumOfNumbersIn(written) : mostWorkOnARow;
            return function == "repeat" ? sizes[0] * count : sum + (count * widening);
        }
        if (function == "printf" || function == "format") {
            return sizeOfFormatting(constantArgument(call, 0), sum);
        }
        if (std::ranges::contains(patternOperators, function)) {
            return matchPattern(constantArgument(call, 1), sizes[0]);
        }
        if (function == "replace" && sizes.size() == 3) {
            const auto* sought = call.arguments[1]->as<plan::Literal>();
            const double shortest = sought == nullptr ? 1 : std::max(1.0, sizes[1] - 1);
            return sizes[0] * std::max(1.0, (sizes[2] - 1) / shortest);
        }
        if (function == "regexp_replace" && sizes.size() > 2) {
            return sizes[0] * sizes[2];
        }
        if ((plan::takesLambda(function) || function == "array_to_string") && sizes.size() > 1) {
            return sizes[0] * sizes[1];
        }
        if (function.contains("json") || function.contains("regex") || function == "->" ||
            function == "->>" || std::ranges::contains(wideningFunctions, function)) {
            return sum * widening;
        }
        return std::ranges::contains(numberFunctions, function) ? sizeOfNumber : sum;
    }

    static double sizeOfFormatting(std::string_view pattern, double arguments) {
        const auto isMark = [](char c) { return c == '%' || c == '{' || c == '}'; };
        const auto isNested = [](char left, char right) { return left == '{' && right == '{'; };
        std::string marks;
        std::ranges::copy_if(pattern, std::back_inserter(marks), isMark);
        std::erase(marks, '%');
        if (pattern.contains('*') || std::ranges::adjacent_find(marks, isNested) != marks.end()) {
            refuseUnbounded("a format whose width is an argument has no bound on its length");
        }
        return sumOfNumbersIn(pattern) +
               (arguments * static_cast<double>(1 + std::ranges::count_if(pattern, isMark)));
    }

    /// Each wildcard but a last one may be tried at every place that the one before leaves.
    double matchPattern(std::string_view pattern, double text) {
        double tries = 1;
        double wildcards = 0;
        for (const char c : pattern.substr(0, pattern.find_last_not_of("%*") + 1)) {
            if (c == '%' || c == '*') {
                tries *= 1 + (text / ++wildcards);
            }
        }
        spend(tries);
        return 1;
    }

    double work_ = 0;
};

}  // namespace

void requireBoundedCost(const Expr& expression) {
    CostEstimate().sizeOf(expression);
}

void requireBoundedJoin(const plan::Rows& rows, size_t join, const Scope& scope, Binder& binder) {
    plan::Rows soFar{.from = rows.from};
    soFar.joins.assign_range(std::span(rows.joins).first(join + 1));
    const plan::Join& last = soFar.joins.back();
    if (!last.isToOne && determinedBy({last.scan.alias}, soFar, scope, binder).size() <= soFar.joins.size()) {
        refuseUnbounded(
            std::format("the join of {} could multiply rows without bound", quote(last.scan.alias)),
            "join on the whole declared `key` of one side, or ");
    }
}

}  // namespace reckoner::semantic
