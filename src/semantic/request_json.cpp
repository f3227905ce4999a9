#include "semantic/request_json.h"

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"

namespace reckoner::semantic {
namespace {

// NOLINTBEGIN(readability-identifier-naming): the JSON library names these methods.
class ExactReader {
public:
    bool null() { return add(nullptr); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(int64_t value) { return add(value); }
    bool number_unsigned(uint64_t value) { return add(value); }
    bool number_float(double /*rounded*/, const std::string& digits) { return add(digits); }
    bool string(std::string& text) { return add(std::move(text)); }
    static bool binary(Json::binary_t& /*bytes*/) { return false; }
    bool start_object(size_t /*size*/) { return open(Json::object()); }
    bool start_array(size_t /*size*/) { return open(Json::array()); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool key(std::string& name) {
        if (open_.back()->contains(name)) {
            throw Error(Fault::InvalidRequest, "the key {} is repeated", quote(name));
        }
        next_ = &(*open_.back())[std::move(name)];
        return true;
    }

    static bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& error) {
        const std::string_view message = error.what();
        const std::string_view cause = message.substr(message.find("] ") + 2);
        throw Error(Fault::InvalidRequest, "the request is not valid JSON: {}",
                    cause.substr(0, cause.find("; last read")));
    }

    Json take() { return std::move(root_); }

private:
    Json& slot() {
        return !open_.empty() && open_.back()->is_array() ? open_.back()->emplace_back() : *next_;
    }

    bool add(Json value) {
        slot() = std::move(value);
        return true;
    }

    bool open(Json container) {
        constexpr size_t mostLevels = 64;
        if (open_.size() == mostLevels) {
            throw Error(Fault::InvalidRequest, "the request is nested more than {} deep", mostLevels);
        }
        open_.push_back(&(slot() = std::move(container)));
        return true;
    }

    bool close() {
        open_.pop_back();
        return true;
    }

    Json root_;
    Json* next_ = &root_;
    std::vector<Json*> open_;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

Json parseRequestJson(std::string_view body) {
    if (trim(body).empty()) {
        return Json::object();
    }
    ExactReader reader;
    Json::sax_parse(body, &reader);
    return reader.take();
}

void requireKeys(const Json& object, std::string_view subject, std::initializer_list<std::string_view> keys) {
    if (!object.is_object()) {
        throw Error(Fault::InvalidRequest, "{} must be a JSON object", subject);
    }
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
        if (!std::ranges::contains(keys, key)) {
            const std::vector<std::string> known(keys.begin(), keys.end());
            const std::string suggestion = didYouMean(key, known);
            throw Error(Fault::InvalidRequest, "unknown key {} in {}{}", quote(key), subject,
                        suggestion.empty() ? "; its keys are " + join(known, ", ") : suggestion);
        }
    }
}

const Json* member(const Json& object, std::string_view key) {
    const auto found = object.find(key);
    return found == object.end() || found->is_null() ? nullptr : &*found;
}

std::string scalarText(const Json& value, std::string_view subject) {
    if (value.is_structured() || value.is_null()) {
        throw Error(Fault::InvalidRequest, "{} must be a string, number or boolean, not {}", subject,
                    value.type_name());
    }
    return value.is_string() ? value.get<std::string>() : value.dump();
}

std::span<const Json> listAt(const Json& object, std::string_view key) {
    const Json* list = member(object, key);
    if (list != nullptr && !list->is_array()) {
        throw Error(Fault::InvalidRequest, "{} must be a list", key);
    }
    return list == nullptr ? std::span<const Json>() : list->get_ref<const Json::array_t&>();
}

bool flagAt(const Json& object, std::string_view key, bool otherwise) {
    const Json* flag = member(object, key);
    if (flag != nullptr && !flag->is_boolean()) {
        throw Error(Fault::InvalidRequest, "{} must be true or false", key);
    }
    return flag == nullptr ? otherwise : flag->get<bool>();
}

uint64_t countAt(const Json& object, std::string_view key, uint64_t otherwise, uint64_t most) {
    const Json* count = member(object, key);
    if (count == nullptr) {
        return otherwise;
    }
    const std::string text = scalarText(*count, key);
    const auto placed = placeDecimal(text, 0);
    if (!placed || placed->floor != placed->ceiling || placed->floor < 1 || placed->floor > most) {
        throw Error(Fault::InvalidRequest, "{} must be a whole number from 1 to {}, not {}", key,
                    groupedDigits(most), quote(text));
    }
    return static_cast<uint64_t>(placed->floor);
}

}  // namespace reckoner::semantic
