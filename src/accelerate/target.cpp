#include "accelerate/target.h"

namespace reckoner::accelerate {
namespace {

int64_t dayOf(Int128 value, const Type& type, const TimeZone& zone) {
    if (type.kind == Kind::Date) {
        return static_cast<int64_t>(value);
    }
    const auto seconds = static_cast<int64_t>(floorDivide(value, powerOfTen(type.scale)));
    return floorDivide(seconds + (type.kind == Kind::TimestampTz ? zone.offsetAt(seconds) : 0),
                       secondsPerDay);
}

Int128 startOf(int64_t day, const Type& type, const TimeZone& zone) {
    if (type.kind == Kind::Date) {
        return day;
    }
    const int64_t seconds = day * secondsPerDay;
    return (type.kind == Kind::TimestampTz ? zone.toUtc(seconds) : seconds) * powerOfTen(type.scale);
}

int64_t latestDay(const Inputs& inputs, size_t output, const TimeZone& zone) {
    const int64_t today = zone.today();
    std::optional<int64_t> latest;
    for (const size_t piece : allPieces(inputs.from())) {
        const size_t column = *inputs.fromColumnOf(output);
        if (const auto range = inputs.from().rangeOf(piece, column)) {
            latest =
                std::max(latest.value_or(0), dayOf(range->high, inputs.rows().outputs[output].type, zone));
        } else if (inputs.from().pieces()[piece].rows > 0 &&
                   inputs.from().mayMatch(piece, column, Condition::isNotNull())) {
            return today;
        }
    }
    return std::min(today, latest.value_or(today));
}

}  // namespace

plan::Filter Reach::filter() const {
    return plan::Filter::of(
        ColumnTest{.column = output, .condition = {.values = numberSet({{.low = start}})}});
}

bool Reach::covers(const plan::Filter& asked) const {
    const auto mayPassOutside = [&](const auto& leaf) {
        const auto* test = std::get_if<ColumnTest>(&leaf);
        if (test == nullptr || test->column != output || test->condition.matchesNull) {
            return true;
        }
        const auto& listed = std::get<NumberSet>(test->condition.values);
        const NumberSet passing = test->condition.negated ? complement(listed) : listed;
        return !passing.ranges.empty() && passing.ranges.front().low < start;
    };
    return !asked.evaluate(mayPassOutside);
}

bool Reach::mayCut(const Inputs& inputs, size_t piece) const {
    const Condition outside{.values = numberSet({{.high = start - 1}}), .matchesNull = true};
    return inputs.from().mayMatch(piece, *inputs.fromColumnOf(output), outside);
}

std::optional<Reach> reachOf(const Inputs& inputs, size_t timeOutput, int months, int days,
                             const TimeZone& zone) {
    namespace chrono = std::chrono;
    chrono::sys_days first{chrono::days(latestDay(inputs, timeOutput, zone) - days)};
    if (months > 0) {
        const chrono::year_month_day latest(first);
        first = (latest.year() / latest.month() - chrono::months(months)) / 1;
    }
    const Reach reach{
        .output = timeOutput,
        .start = startOf(first.time_since_epoch().count(), inputs.rows().outputs[timeOutput].type, zone)};
    const bool cuts = std::ranges::any_of(allPieces(inputs.from()),
                                          [&](size_t piece) { return reach.mayCut(inputs, piece); });
    return cuts ? std::optional(reach) : std::nullopt;
}

std::string Target::version() const {
    return reach ? std::format("{} from {}", inputs->version(), reach->start) : inputs->version();
}

duck::Statement Target::rowsSql(const Pieces& some) const {
    const bool cut =
        reach && std::ranges::any_of(some, [&](size_t piece) { return reach->mayCut(*inputs, piece); });
    return dialect::duckdb::rowsSql(inputs->rows(), cut ? reach->filter() : plan::Filter(),
                                    inputs->scanSql(some));
}

}  // namespace reckoner::accelerate
