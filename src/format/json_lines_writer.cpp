#include "base/json.h"
#include "format/export_writers.h"
#include "format/json_rows.h"
#include "format/output.h"

namespace reckoner::format {
namespace {

class JsonLinesWriter final : public Writer {
public:
    JsonLinesWriter(const std::vector<Column>& columns, TimeZone zone, ByteSink sink)
        : zone_(zone), output_(std::move(sink)) {
        for (const Column& column : columns) {
            std::string key = keys_.empty() ? "" : ",";
            appendJsonString(key, column.id);
            keys_.push_back(key + ':');
        }
    }

    void write(const Batch& batch) override {
        std::string& out = output_.pending();
        for (size_t row = 0; row < batch.rows; ++row) {
            out += '{';
            for (size_t i = 0; i < keys_.size(); ++i) {
                out += keys_[i];
                appendJsonValue(out, batch.columns[i], row, zone_);
            }
            out += "}\n";
            output_.passIfFull();
        }
    }

    void finish() override { output_.finish(); }

private:
    TimeZone zone_;
    Output output_;
    /// What goes before each column's value.
    std::vector<std::string> keys_;
};

}  // namespace

std::unique_ptr<Writer> makeJsonLinesWriter(const std::vector<Column>& columns, TimeZone zone,
                                            ByteSink sink) {
    return std::make_unique<JsonLinesWriter>(columns, zone, std::move(sink));
}

}  // namespace reckoner::format
