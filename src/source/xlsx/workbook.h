#pragma once

#include "source/xlsx/cell_text.h"
#include "source/xlsx/package.h"

namespace reckoner::source {

struct Sheet {
    std::string name;
    std::string part;
    bool hidden = false;
};

/// What the sheets of an xlsx file share.
class Workbook {
public:
    explicit Workbook(const ReadJob& job);

    [[nodiscard]] const Package& package() const { return package_; }
    /// Those that have cells, in order.
    [[nodiscard]] const std::vector<Sheet>& sheets() const { return sheets_; }
    [[nodiscard]] bool countsFrom1904() const { return from1904_; }
    [[nodiscard]] CellStyle style(size_t index) const {
        return index < styles_.size() ? styles_[index] : CellStyle();
    }
    [[nodiscard]] std::string_view sharedString(std::string_view index) const;

private:
    void readStyles(const std::string& part);
    void readSharedStrings(const std::string& part);

    Package package_;
    std::vector<Sheet> sheets_;
    bool from1904_ = false;
    std::vector<CellStyle> styles_;
    /// End to end, with the offset of each and of the end.
    std::string strings_;
    std::vector<uint32_t> stringOffsets_{0};
};

/// Gathers the text of a shared or inline string from its runs, without their phonetic guides.
class RichText {
public:
    void start(std::string_view element) { inGuide_ |= element == "rPh"; }

    void end(std::string_view element, std::string_view text, std::string& out) {
        if (element == "rPh") {
            inGuide_ = false;
        } else if (element == "t" && !inGuide_) {
            appendUnescaped(out, text);
        }
    }

private:
    bool inGuide_ = false;
};

}  // namespace reckoner::source
