#include "source/text/csv_splitter.h"

#include "source/text/row_writer.h"

namespace reckoner::source {

// Hive, whose delimiter is U+0001, does not quote.
CsvSplitter::CsvSplitter(std::string delimiter)
    : delimiter_(std::move(delimiter)), hasQuotes_(delimiter_ != "\x01") {
    for (const char c : {delimiter_.front(), '\n', '\r'}) {
        mayEndField_[static_cast<uint8_t>(c)] = true;
    }
}

CsvSplitter::Outcome CsvSplitter::split(std::string_view text, bool isLast) {
    text_ = text;
    lines_ = 1;
    cells_.clear();
    unescaped_.clear();
    for (at_ = 0;; at_ += delimiter_.size()) {
        if (cells_.size() == mostColumns) {
            return Outcome::TooWide;
        }
        const size_t first = afterSpaces(at_);
        if (first == text.size() || text[first] != '"' || !hasQuotes_) {
            takeBare();
        } else if (const Outcome outcome = takeQuoted(first, isLast); outcome != Outcome::Row) {
            return outcome;
        }
        // A delimiter, or a CR LF, may be cut in two at the end.
        if (!isLast && text.size() - at_ <= delimiter_.size()) {
            return Outcome::NeedsMore;
        }
        if (at_ == text.size() || text[at_] == '\n' || text[at_] == '\r') {
            at_ = std::min(text.size(), at_ + (text.substr(at_).starts_with("\r\n") ? 2 : 1));
            return Outcome::Row;
        }
    }
}

bool CsvSplitter::endsField(size_t at) const {
    return at == text_.size() || (mayEndField_[static_cast<uint8_t>(text_[at])] &&
                                  (delimiter_.size() == 1 || text_[at] != delimiter_.front() ||
                                   text_.substr(at).starts_with(delimiter_)));
}

size_t CsvSplitter::afterSpaces(size_t at) const {
    while (!endsField(at) && text_[at] == ' ') {
        ++at;
    }
    return at;
}

void CsvSplitter::takeBare() {
    size_t end = at_;
    while (!endsField(end)) {
        ++end;
    }
    std::string_view field = text_.substr(at_, end - at_);
    at_ = end;
    if (!field.empty() && (field.front() <= ' ' || field.back() <= ' ')) {
        field = trim(field);
    }
    // Exports write ="007" to stop a spreadsheet from dropping the zeros.
    if (field.starts_with("=\"") && field.find('"', 2) == field.size() - 1) {
        field = field.substr(2, field.size() - 3);
    }
    cells_.push_back({field});
}

CsvSplitter::Outcome CsvSplitter::takeQuoted(size_t open, bool isLast) {
    size_t close = text_.find('"', open + 1);
    bool escaped = false;
    while (close != std::string_view::npos && text_.substr(close + 1).starts_with('"')) {
        escaped = true;
        close = text_.find('"', close + 2);
    }
    if (close == std::string_view::npos) {
        return isLast ? Outcome::OpenQuote : Outcome::NeedsMore;
    }
    std::string_view field = text_.substr(open + 1, close - open - 1);
    const auto lineBreaks = static_cast<uint64_t>(std::ranges::count(field, '\n'));
    const size_t end = afterSpaces(close + 1);
    if (!isLast && text_.size() - end <= delimiter_.size()) {
        return Outcome::NeedsMore;
    }
    if (!endsField(end)) {
        // As in `"Big" shop`, the quotes are part of the text.
        takeBare();
        return at_ > close ? Outcome::Row : Outcome::OpenQuote;
    }
    if (escaped) {
        std::string& plain = unescaped_.emplace_back();
        for (size_t i = 0; i < field.size(); i += field[i] == '"' ? 2 : 1) {
            plain += field[i];
        }
        field = plain;
    }
    cells_.push_back({field});
    lines_ += lineBreaks;
    at_ = end;
    return Outcome::Row;
}

}  // namespace reckoner::source
