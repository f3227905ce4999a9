#include "starter/field_roles.h"

#include <cctype>

#include "base/calendar.h"
#include "base/text.h"

namespace reckoner::starter {
namespace {

// Words that give away what a field is, between spaces. Chinese has no spaces, so its words match anywhere.
constexpr std::string_view idEndings = "id no nr num number key uuid guid ref sku 号";
constexpr std::string_view codeEndings =
    "code cd type kind status class category cat flag level grade by to month quarter week day hour "
    "码 类型 状态 标志 等级 月份";
constexpr std::string_view yearWords = "year yr 年份 年度";
constexpr std::string_view uselessWords =
    "address street email phone fax mobile url zip zipcode postal postcode description comment comments note "
    "notes remark remarks latitude longitude lat lon lng serial 地址 电话 备注 邮编 经度 纬度";
constexpr std::string_view amountWords =
    "amount amt total sum count qty quantity units sales revenue cost fee profit value balance "
    "金额 数量 笔数 余额";
constexpr std::string_view levelWords =
    "rate ratio percent percentage pct share price average avg mean median min max age score rating speed "
    "temperature elevation altitude height 率 单价 价格 年龄";
constexpr std::string_view sideTimeWords =
    "birth dob due end expiry expires expiration updated modified last 出生 到期 更新";

/// A name's words in lower case: `unitPrice` and `UNIT_PRICE` both give `unit` and `price`.
std::vector<std::string> wordsOf(std::string_view name) {
    std::string spaced;
    for (unsigned char before = 0; const unsigned char c : name) {
        spaced += std::isupper(c) != 0 && std::islower(before) != 0 ? " " : "";
        spaced += std::isalpha(c) != 0 || c >= 0x80 ? static_cast<char>(c) : ' ';
        before = c;
    }
    auto words = asciiLower(spaced) | std::views::split(' ') | std::ranges::to<std::vector<std::string>>();
    std::erase(words, "");
    return words;
}

bool isAmong(std::string_view word, std::string_view known, bool atEnd) {
    return std::ranges::any_of(std::views::split(known, ' '), [&](const auto item) {
        const std::string_view one(item);
        const bool isChinese = static_cast<unsigned char>(one.front()) >= 0x80;
        return isChinese ? (atEnd ? word.ends_with(one) : word.contains(one)) : word == one;
    });
}

bool namesAny(const FieldProfile& field, std::string_view known) {
    return std::ranges::any_of(wordsOf(field.name),
                               [&](const std::string& word) { return isAmong(word, known, false); });
}

bool endsIn(const FieldProfile& field, std::string_view known) {
    const std::vector<std::string> words = wordsOf(field.name);
    return !words.empty() && isAmong(words.back(), known, true);
}

bool isWholeNumber(const FieldProfile& field) {
    return field.type.kind == Kind::Integer || (field.type.kind == Kind::Decimal && field.type.scale == 0);
}

bool holdsYears(const FieldProfile& field) {
    return field.most <= 2100 && (field.least >= 1900 || namesAny(field, yearWords));
}

/// Years, a running count, or long numbers of one length, such as accounts and 20250131.
bool holdsLabels(const FieldProfile& field) {
    const bool runs = field.distinct == field.filled && field.filled > 1 &&
                      field.most - field.least < 1.5 * static_cast<double>(field.filled);
    return holdsYears(field) || runs || (field.least >= 1e5 && field.most < 2 * field.least);
}

bool isQuantity(const FieldProfile& field) {
    constexpr double largestSafeToSum = 1e24;
    if (!isWholeNumber(field) && field.type.kind != Kind::Decimal && field.type.kind != Kind::Double) {
        return false;
    }
    if (endsIn(field, codeEndings) || std::max(-field.least, field.most) > largestSafeToSum) {
        return false;
    }
    return !isWholeNumber(field) || namesAny(field, amountWords) || namesAny(field, levelWords) ||
           !holdsLabels(field);
}

constexpr double longestLabel = 60;

bool couldGroup(const FieldProfile& field) {
    constexpr uint64_t mostValues = 200;
    const bool isLabel = field.type.kind == Kind::String || field.type.kind == Kind::Boolean
                             ? field.most <= longestLabel
                             : isWholeNumber(field) && (endsIn(field, codeEndings) || holdsYears(field));
    return isLabel && field.distinct <= mostValues && (field.distinct > 1 || field.rows == 1);
}

bool isMostlyFilled(const FieldProfile& field) {
    return field.filled * 5 >= field.rows * 4;
}

/// Keeps a dozen, the fittest first, and otherwise in the file's order.
template <typename Unfitness>
void keepFittest(std::vector<FieldProfile>& fields, Unfitness unfitness) {
    constexpr size_t mostOfARole = 12;
    std::ranges::stable_sort(fields, {}, [&](const FieldProfile& field) {
        return std::pair(!isMostlyFilled(field), unfitness(field));
    });
    fields.resize(std::min(fields.size(), mostOfARole));
}

bool isIdOrNote(const FieldProfile& field) {
    return endsIn(field, idEndings) || namesAny(field, uselessWords);
}

std::vector<FieldProfile> labelsBeside(const std::vector<FieldProfile>& dimensions,
                                       std::span<const FieldProfile> fields) {
    const auto isSpare = [&](const FieldProfile& field) {
        return field.type.kind == Kind::String && field.filled > 0 && field.most <= longestLabel &&
               !isIdOrNote(field) && !std::ranges::contains(dimensions, field.name, &FieldProfile::name);
    };
    auto labels = fields | std::views::filter(isSpare) | std::ranges::to<std::vector>();
    keepFittest(labels, [](const FieldProfile& field) { return field.distinct == field.filled; });
    return labels;
}

}  // namespace

FieldRoles guessRoles(std::span<const FieldProfile> fields) {
    FieldRoles roles;
    std::vector<FieldProfile> times;
    std::optional<FieldProfile> rowName;
    for (const FieldProfile& field : fields) {
        if (field.filled > 0 && isMoment(field.type)) {
            times.push_back(field);
        } else if (field.filled == 0 || isIdOrNote(field)) {
            continue;
        } else if (isQuantity(field)) {
            (namesAny(field, levelWords) ? roles.averaged : roles.summed).push_back(field);
        } else if (couldGroup(field) && field.distinct * 3 <= field.filled * 2) {
            roles.dimensions.push_back(field);
        } else if (couldGroup(field) && !rowName) {
            rowName = field;
        }
    }
    // A small table of figures is most likely a summary already, with a name to each row.
    if (rowName &&
        (roles.dimensions.empty() || (!roles.summed.empty() && rowName->distinct == rowName->rows))) {
        roles.dimensions.push_back(*rowName);
    }
    keepFittest(times, [](const FieldProfile& field) { return namesAny(field, sideTimeWords); });
    if (!times.empty()) {
        roles.time = times.front();
        // Balances of different days do not add up.
        const auto isBalance = [](const FieldProfile& field) { return namesAny(field, "balance 余额"); };
        std::ranges::copy_if(roles.summed, std::back_inserter(roles.averaged), isBalance);
        std::erase_if(roles.summed, isBalance);
    }
    keepFittest(roles.dimensions, [](const FieldProfile& field) {
        return std::pair(field.type.kind != Kind::String, field.distinct > 30);
    });
    roles.spareDimensions = labelsBeside(roles.dimensions, fields);
    keepFittest(roles.summed, [](const FieldProfile& field) {
        return std::pair(!namesAny(field, amountWords), isWholeNumber(field));
    });
    keepFittest(roles.averaged, isWholeNumber);
    return roles;
}

}  // namespace reckoner::starter
