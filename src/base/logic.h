#pragma once

#include <algorithm>
#include <optional>
#include <type_traits>
#include <vector>

namespace reckoner {

/// Tests joined by AND and OR. There is no NOT, so a test that meets a null simply fails. The default is
/// an AND of nothing, which passes every row; an OR of nothing passes none.
template <typename Test>
struct Logic {
    /// Set in a leaf, and then the rest is unused.
    std::optional<Test> test;
    bool isOr = false;
    std::vector<Logic> parts;

    static Logic of(Test leaf) { return {.test = std::move(leaf)}; }
    static Logic allOf(std::vector<Logic> all) { return {.parts = std::move(all)}; }
    static Logic anyOf(std::vector<Logic> any) { return {.isOr = true, .parts = std::move(any)}; }
    static Logic never() { return anyOf({}); }

    /// Evaluates the tree, with `holds` for each leaf.
    template <typename Holds>
    [[nodiscard]] bool evaluate(const Holds& holds) const {
        const auto part = [&](const Logic& inner) { return inner.evaluate(holds); };
        return test ? holds(*test)
                    : (isOr ? std::ranges::any_of(parts, part) : std::ranges::all_of(parts, part));
    }

    /// The same tree with each leaf replaced by the tree that `replace` gives for it.
    template <typename Replace, typename Result = std::invoke_result_t<Replace, const Test&>>
    [[nodiscard]] Result map(const Replace& replace) const {
        if (test) {
            return replace(*test);
        }
        Result mapped{.isOr = isOr};
        mapped.parts.reserve(parts.size());
        for (const Logic& part : parts) {
            mapped.parts.push_back(part.map(replace));
        }
        return mapped;
    }
};

}  // namespace reckoner
