#include "base/json.h"

#include <unordered_map>

#include "source/text/json_parser.h"
#include "source/text/staging.h"

namespace reckoner::source {
namespace {

/// Finds the keys of a top-level object that hold arrays of objects, or empty arrays.
struct ArraySurvey final : JsonEvents {
    std::vector<std::string> ofObjects;
    std::vector<std::string> empty;
    std::string lastKey;
    bool atFirstItem = false;

    void open(char bracket, int depth) override {
        if (atFirstItem && bracket == '{') {
            ofObjects.push_back(lastKey);
        }
        atFirstItem = depth == 1 && bracket == '[';
    }
    void close(char /*bracket*/, int /*depth*/) override {
        if (std::exchange(atFirstItem, false)) {
            empty.push_back(lastKey);
        }
    }
    void key(const std::string& name, int depth) override {
        if (depth == 1) {
            lastKey = name;
        }
    }
    void scalar(std::string_view /*text*/, std::optional<Origin> /*origin*/, int /*depth*/) override {
        atFirstItem = false;
    }
};

/// If the file is one object around an array of records, the key of that array.
std::optional<std::string> wrapperKeyOf(const ReadJob& job, const RowWriter& writer) {
    JsonParser parser(job, writer);
    if (!parser.peek() || parser.peek() == '[') {
        return std::nullopt;
    }
    ArraySurvey survey;
    parser.parse(survey);
    const auto& keys = survey.ofObjects.empty() ? survey.empty : survey.ofObjects;
    if (parser.peek() || keys.empty()) {
        return std::nullopt;
    }
    if (survey.ofObjects.size() > 1) {
        writer.fail(0,
                    std::format("both {} and {} hold arrays of objects, so it is unclear which are the rows. "
                                "To read the whole object as one row, set `format` to jsonl",
                                quote(keys[0]), quote(keys[1])));
    }
    return keys.front();
}

/// Makes a row of each record: a top-level object, or an object in a top-level or wrapped array.
class RecordReader final : public JsonEvents {
public:
    RecordReader(const ReadJob& job, RowWriter& writer, std::optional<std::string> wrapperKey)
        : parser_(job, writer), writer_(writer), wrapperKey_(std::move(wrapperKey)) {}

    void read() {
        while (parser_.peek()) {
            parser_.parse(*this);
        }
    }

    void open(char bracket, int depth) override {
        if (depth == 0) {
            recordDepth_ = wrapperKey_ ? 2 : bracket == '[' ? 1 : 0;
        }
        if (isOutside(depth)) {
            return;
        }
        if (depth == recordDepth_) {
            if (bracket != '{') {
                failAsNoObject("an array");
            }
            writer_.beginRow(parser_.line());
            ++row_;
            position_ = 0;
            return;
        }
        if (depth == recordDepth_ + 1) {
            nested_.clear();
        }
        isFlatList_ = nested_.empty() && bracket == '[';
        separate();
        nested_ += bracket;
    }

    void close(char bracket, int depth) override {
        if (isOutside(depth)) {
            return;
        }
        if (depth == recordDepth_) {
            writer_.endRow();
            return;
        }
        nested_ += bracket;
        if (depth == recordDepth_ + 1) {
            writer_.set(column_, nested_, isFlatList_ ? Origin::List : Origin::Nested);
        }
    }

    void key(const std::string& name, int depth) override {
        if (wrapperKey_ && depth == 1) {
            inOtherKey_ = name != *wrapperKey_;
        }
        if (isOutside(depth - 1)) {
            return;
        }
        if (depth == recordDepth_ + 1) {
            chooseColumn(name);
            return;
        }
        separate();
        appendJsonString(nested_, name);
        nested_ += ':';
    }

    void scalar(std::string_view text, std::optional<Origin> origin, int depth) override {
        if (depth > 0 && isOutside(depth)) {
            return;
        }
        if (depth <= recordDepth_) {
            failAsNoObject(quote(text));
        } else if (depth > recordDepth_ + 1) {
            addNested(text, origin);
        } else if (origin) {
            writer_.set(column_, text, *origin);
        }
    }

private:
    struct Key {
        std::string name;
        uint64_t lastRow = 0;
    };

    [[nodiscard]] bool isOutside(int depth) const { return depth < recordDepth_ || inOtherKey_; }

    [[noreturn]] void failAsNoObject(std::string_view found) const {
        parser_.fail(std::format("each row must be a JSON object, but this is {}", found));
    }

    void chooseColumn(const std::string& name) {
        // Records mostly have their keys in one order.
        column_ = position_;
        if (column_ >= keys_.size() || keys_[column_].name != name) {
            column_ = columns_.try_emplace(name, keys_.size()).first->second;
        }
        if (column_ == keys_.size()) {
            writer_.addColumn(name);
            keys_.push_back({name});
        }
        if (std::exchange(keys_[column_].lastRow, row_) == row_) {
            parser_.fail(std::format("the object has the key {} twice", quote(name)));
        }
        position_ = column_ + 1;
    }

    void separate() {
        parser_.limitValue(nested_.size());
        if (!nested_.empty() && !std::string_view("[{:").contains(nested_.back())) {
            nested_ += ',';
        }
    }

    void addNested(std::string_view text, std::optional<Origin> origin) {
        separate();
        if (origin == Origin::String) {
            appendJsonString(nested_, text);
        } else {
            nested_ += text;
        }
        if (origin && isFlatList_) {
            writer_.noteItem(column_, text, *origin);
        }
    }

    JsonParser parser_;
    RowWriter& writer_;
    std::optional<std::string> wrapperKey_;
    bool inOtherKey_ = false;
    int recordDepth_ = 0;

    std::vector<Key> keys_;
    std::unordered_map<std::string, size_t> columns_;
    uint64_t row_ = 0;
    size_t column_ = 0;
    size_t position_ = 0;
    /// The array or object that is being copied into a cell.
    std::string nested_;
    bool isFlatList_ = false;
};

}  // namespace

void readJson(const ReadJob& job, RowWriter& writer) {
    RecordReader(job, writer, wrapperKeyOf(job, writer)).read();
}

void readJsonLines(const ReadJob& job, RowWriter& writer) {
    RecordReader(job, writer, std::nullopt).read();
}

}  // namespace reckoner::source
