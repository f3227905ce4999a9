#include "plan/functions.h"

#include <algorithm>
#include <ranges>

namespace reckoner::plan {
namespace {

std::vector<std::string> sortedWords(std::string_view text) {
    auto words = std::views::split(text, ' ') | std::ranges::to<std::vector<std::string>>();
    std::ranges::sort(words);
    return words;
}

constexpr std::string_view operatorSymbols =
    "+ - * / // % ** ^ & | ~ << >> || ~~ !~~ ~~* !~~* ~~~ ^@ -> ->> @> <@ && @";

constexpr std::string_view lambdaFunctions =
    "apply array_apply array_filter array_reduce array_transform filter list_apply list_filter list_reduce "
    "list_transform reduce";

constexpr std::string_view otherFunctions =
    // Any type
    "nullif greatest least typeof hash error "
    // Numbers
    "abs acos acosh add asin asinh atan atan2 atanh bit_count cbrt ceil ceiling cos cosh cot degrees divide "
    "even exp "
    "factorial fdiv floor fmod gamma gcd greatest_common_divisor isfinite isinf isnan lcm "
    "least_common_multiple lgamma "
    "ln log log10 log2 mod multiply nextafter pi pow power radians round round_even roundbankers sign "
    "signbit sin sinh "
    "sqrt subtract tan tanh trunc xor "
    // Text
    "ascii bit_length char_length character_length chr concat concat_ws contains damerau_levenshtein "
    "editdist3 "
    "ends_with format format_bytes hamming ilike_escape instr jaccard jaro_similarity "
    "jaro_winkler_similarity lcase left "
    "left_grapheme len length length_grapheme levenshtein like_escape lower lpad ltrim mismatches "
    "nfc_normalize "
    "not_ilike_escape not_like_escape octet_length ord parse_dirname parse_dirpath parse_filename parse_path "
    "position "
    "prefix printf regexp_escape regexp_extract regexp_extract_all regexp_full_match regexp_matches "
    "regexp_replace "
    "regexp_split_to_array repeat replace reverse right right_grapheme rpad rtrim split split_part "
    "starts_with "
    "str_split str_split_regex string_split string_split_regex string_to_array strip_accents strlen strpos "
    "substr "
    "substring substring_grapheme suffix translate trim ucase unicode upper url_decode url_encode "
    // Bytes
    "base64 bin decode encode from_base64 from_binary from_hex hex md5 md5_number sha1 sha256 to_base "
    "to_base64 "
    "to_binary to_hex unbin unhex "
    // Dates and times
    "age century date_add date_diff date_part date_sub date_trunc datediff datepart datesub datetrunc day "
    "dayname "
    "dayofmonth dayofweek dayofyear days_in_month decade epoch epoch_ms epoch_ns epoch_us era hour isodow "
    "isoyear "
    "julian last_day make_date make_time make_timestamp make_timestamp_ms make_timestamp_ns make_timestamptz "
    "microsecond millennium millisecond minute month monthname nanosecond quarter second strftime strptime "
    "time_bucket "
    "timezone timezone_hour timezone_minute to_centuries to_days to_decades to_hours to_microseconds "
    "to_millennia "
    "to_milliseconds to_minutes to_months to_quarters to_seconds to_timestamp to_weeks to_years try_strptime "
    "week "
    "weekday weekofyear year yearweek "
    // Lists, structs and maps
    "array_append array_cat array_concat array_contains array_extract array_has array_has_all array_has_any "
    "array_indexof array_length array_position array_prepend array_reverse array_slice array_sort "
    "array_to_string "
    "cardinality element_at flatten list_any_value list_append list_avg list_bool_and list_bool_or list_cat "
    "list_concat "
    "list_contains list_count list_distinct list_element list_extract list_first list_has list_has_all "
    "list_has_any "
    "list_indexof list_intersect list_last list_max list_median list_min list_pack list_position "
    "list_prepend "
    "list_reverse list_reverse_sort list_slice list_sort list_sum list_unique list_value list_zip map "
    "map_contains "
    "map_entries map_extract map_extract_value map_keys map_values row struct_extract struct_insert "
    "struct_pack "
    // JSON
    "from_json json json_array json_array_length json_contains json_exists json_extract json_extract_path "
    "json_extract_path_text json_extract_string json_keys json_merge_patch json_object json_quote "
    "json_structure "
    "json_transform json_type json_valid json_value to_json";

}  // namespace

const std::vector<std::string>& allowedFunctions() {
    static const auto names = sortedWords(std::string(lambdaFunctions) + ' ' + std::string(otherFunctions));
    return names;
}

bool isAllowedFunction(std::string_view name) {
    return isOperatorSymbol(name) || std::ranges::binary_search(allowedFunctions(), name);
}

bool isOperatorSymbol(std::string_view name) {
    static const auto symbols = sortedWords(operatorSymbols);
    return std::ranges::binary_search(symbols, name);
}

bool takesLambda(std::string_view name) {
    static const auto names = sortedWords(lambdaFunctions);
    return std::ranges::binary_search(names, name);
}

}  // namespace reckoner::plan
