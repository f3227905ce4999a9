#include "cli/output.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "format/json_rows.h"
#include "semantic/report.h"

namespace reckoner::cli {
namespace {

class JsonWriter final : public format::Writer {
public:
    JsonWriter(const std::string& headersJson, TimeZone zone, format::ByteSink sink)
        : text_(std::format(R"({{"headers":{},"rows":[)", headersJson)),
          zone_(zone),
          sink_(std::move(sink)) {}

    void write(const Batch& batch) override {
        format::appendJsonRows(text_, batch, zone_);
        sink_(text_);
        text_ = "";
        rows_ += batch.rows;
    }

    void finish() override { sink_(std::format("{}],\"totalRows\":{}}}\n", text_, rows_)); }

private:
    std::string text_;
    TimeZone zone_;
    format::ByteSink sink_;
    uint64_t rows_ = 0;
};

std::string headersOf(std::span<const format::Column> columns) {
    std::vector<std::string> headers;
    for (const format::Column& column : columns) {
        headers.push_back(semantic::headerJson(
            {.id = column.id, .fieldName = column.id, .displayName = column.id}, column.type.kind));
    }
    return '[' + join(headers, ",") + ']';
}

std::string formatFor(const OutputOptions& options) {
    std::vector<std::string> names = {"table", "json"};
    for (const format::FormatFacts& facts : format::formats()) {
        names.emplace_back(facts.name);
    }
    if (options.format.empty()) {
        const std::string extension = asciiLower(fs::path(options.file).extension().native());
        return !extension.empty() && std::ranges::contains(names, extension.substr(1)) ? extension.substr(1)
                                                                                       : "table";
    }
    if (!std::ranges::contains(names, asciiLower(options.format))) {
        throw Error(Fault::InvalidRequest, "the format must be one of {}, not {}", join(names, ", "),
                    quote(options.format));
    }
    return asciiLower(options.format);
}

}  // namespace

Output::Output(const OutputOptions& options) : format_(formatFor(options)) {
    if (options.file.empty() || options.file == "-") {
        stream_ = Descriptor(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    } else if (fs::exists(options.file) && !fs::is_regular_file(options.file)) {
        stream_ = Descriptor::open(options.file, O_WRONLY);
    } else {
        file_.emplace(fs::weakly_canonical(fs::absolute(options.file)));
        progress_.emplace("Writing " + options.file);
    }
    if ((format_ == "xlsx" || format_ == "parquet" || format_ == "arrow") && ::isatty(stream_.get()) != 0) {
        throw Error(Fault::InvalidRequest, "{} is not text: give --output, or redirect it", format_);
    }
}

std::unique_ptr<format::Writer> Output::makeWriter(std::vector<format::Column> columns, const TimeZone& zone,
                                                   std::string headersJson) {
    const auto sink = [this](std::string_view bytes) { write(bytes); };
    if (isJson()) {
        return std::make_unique<JsonWriter>(headersJson.empty() ? headersOf(columns) : std::move(headersJson),
                                            zone, sink);
    }
    return isTable()
               ? format::makeTableWriter(std::move(columns), zone, sink)
               : format::makeWriter(format::formatNamed(format_).format, std::move(columns), zone, sink);
}

void Output::write(std::string_view bytes) {
    if (file_) {
        file_->write(bytes);
        progress_->update(std::nullopt, byteSizeText(written_ += bytes.size()));
        return;
    }
    try {
        stream_.write(bytes, "the result");
    } catch (const Error&) {
        // A reader such as `head` has left, which needs no message.
        pollfd stream{.fd = stream_.get()};
        throw ::poll(&stream, 1, 0) > 0 && (stream.revents & POLLERR) != 0
            ? Error(Fault::Cancelled, "the reader has left")
            : currentError();
    }
}

void Output::finish() {
    if (file_) {
        file_->commit();
        progress_.reset();
    }
}

}  // namespace reckoner::cli
