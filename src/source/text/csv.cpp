#include "source/text/csv_splitter.h"
#include "source/text/grid.h"
#include "source/text/input.h"
#include "source/text/staging.h"

namespace reckoner::source {
namespace {

using Outcome = CsvSplitter::Outcome;

/// How well a delimiter explains the first rows: how many it splits into equally many fields, and into how
/// many.
std::pair<size_t, size_t> fitOf(const std::string& delimiter, std::string_view text, bool startsWithHeader) {
    CsvSplitter splitter(delimiter);
    std::map<size_t, size_t> rowsOfLength;
    for (int rows = 0; rows < 100 && !text.empty() && splitter.split(text, true) == Outcome::Row; ++rows) {
        if (rows == 0 && startsWithHeader && splitter.cells().size() == 1) {
            break;
        }
        ++rowsOfLength[splitter.cells().size()];
        text.remove_prefix(splitter.bytes());
    }
    std::pair<size_t, size_t> best;
    for (const auto& [length, rows] : rowsOfLength) {
        best = length > 1 ? std::max(best, {rows, length}) : best;
    }
    return best;
}

class CsvReader {
public:
    CsvReader(const ReadJob& job, RowWriter& writer) : spec_(job.spec), writer_(writer), input_(job) {}

    void read() {
        readMore();
        const std::optional<std::string> announced = takeSeparatorLine();
        // Titles need not be well-formed CSV.
        while (line_ < spec_.headerRow.value_or(0) && !input_.text().empty()) {
            takeLine();
        }
        CsvSplitter splitter(spec_.delimiter ? declaredDelimiter()
                             : announced     ? *announced
                                             : likeliestDelimiter());
        Grid grid(spec_, writer_, true);
        while (!ended_ || !input_.text().empty()) {
            switch (splitter.split(input_.text(), ended_)) {
                case Outcome::Row:
                    // A table of one column writes null as "", since an empty line is no row.
                    grid.add(line_, splitter.cells(),
                             splitter.cells().size() == 1 && input_.text().starts_with('"'));
                    input_.consume(splitter.bytes());
                    line_ += splitter.lines();
                    break;
                case Outcome::NeedsMore:
                    readMore();
                    break;
                case Outcome::OpenQuote:
                    writer_.fail(
                        line_, "a field's opening quote is not closed; inside quotes, write a quote as \"\"");
                case Outcome::TooWide:
                    writer_.fail(line_, std::format("the row has more fields than the limit of {}",
                                                    groupedDigits(mostColumns)));
            }
        }
        grid.finish();
    }

private:
    void readMore() { ended_ = !input_.readMore(line_); }

    std::string takeLine() {
        const auto lineEnd = [&] {
            return std::min(input_.text().size(), input_.text().find_first_of("\r\n"));
        };
        while (!ended_ && lineEnd() + 2 >= input_.text().size()) {
            readMore();
        }
        std::string text(input_.text().substr(0, lineEnd()));
        const std::string_view rest = input_.text().substr(text.size());
        input_.consume(text.size() + std::min<size_t>(rest.size(), rest.starts_with("\r\n") ? 2 : 1));
        ++line_;
        return text;
    }

    /// Excel's `sep=;`.
    std::optional<std::string> takeSeparatorLine() {
        constexpr std::string_view prefix = "sep=";
        const std::string_view text = input_.text();
        if (text.find_first_of("\r\n") != prefix.size() + 1 ||
            asciiLower(text.substr(0, prefix.size())) != prefix) {
            return std::nullopt;
        }
        return takeLine().substr(prefix.size());
    }

    [[nodiscard]] std::string declaredDelimiter() const {
        const std::string& declared = *spec_.delimiter;
        if (declared.empty() || declared.find_first_of("\"\r\n") != std::string::npos) {
            writer_.fail(0, "the `delimiter` cannot be empty, or hold a quote or a line break");
        }
        return declared == "\\t" ? "\t" : declared;
    }

    [[nodiscard]] std::string likeliestDelimiter() const {
        // Of two that fit equally, the earlier is the less likely to be part of the values.
        const auto candidates = std::to_array<std::string>({"\x01", "\t", ";", ",", "|"});
        const auto fit = [&](const std::string& delimiter) {
            return fitOf(delimiter, input_.text(), spec_.headerRow.has_value());
        };
        const std::string& best = *std::ranges::max_element(candidates, {}, fit);
        return fit(best).first == 0 ? "," : best;
    }

    const FileSpec& spec_;
    RowWriter& writer_;
    TextInput input_;
    uint64_t line_ = 1;
    bool ended_ = false;
};

}  // namespace

void readCsv(const ReadJob& job, RowWriter& writer) {
    CsvReader(job, writer).read();
}

}  // namespace reckoner::source
