#include "source/xlsx/workbook.h"

namespace reckoner::source {
namespace {

struct Relationship {
    std::string id;
    /// The last word of its type, such as `worksheet`.
    std::string kind;
    std::string part;
};

/// Of a part or, given no name, of the package.
std::vector<Relationship> relationshipsOf(const Package& package, const fs::path& part) {
    std::vector<Relationship> found;
    const auto start = [&](const XmlElement& element) {
        if (element.name == "Relationship") {
            found.push_back(
                {.id = std::string(element["Id"]),
                 .kind = fs::path(element["Type"]).filename(),
                 .part = (part.parent_path() / element["Target"]).lexically_normal().relative_path()});
        }
    };
    package.parse(part.parent_path() / "_rels" / (part.filename().native() + ".rels"), {start});
    return found;
}

}  // namespace

Workbook::Workbook(const ReadJob& job) : package_(job) {
    const auto roots = relationshipsOf(package_, "");
    const auto root = std::ranges::find(roots, "officeDocument", &Relationship::kind);
    if (root == roots.end()) {
        package_.fail("it holds no workbook");
    }
    std::map<std::string, std::string, std::less<>> sheetParts;
    for (const Relationship& related : relationshipsOf(package_, root->part)) {
        if (related.kind == "worksheet") {
            sheetParts[related.id] = related.part;
        } else if (related.kind == "styles" && styles_.empty()) {
            readStyles(related.part);
        } else if (related.kind == "sharedStrings" && strings_.empty()) {
            readSharedStrings(related.part);
        }
    }
    package_.parse(
        root->part, {[&](const XmlElement& element) {
            if (element.name == "workbookPr") {
                from1904_ |= element["date1904"] == "1" || element["date1904"] == "true";
            }
            const auto part = sheetParts.find(element["id"]);
            if (element.name == "sheet" && part != sheetParts.end()) {
                sheets_.push_back({.name = std::string(element["name"]),
                                   .part = part->second,
                                   .hidden = !element["state"].empty() && element["state"] != "visible"});
            }
        }});
}

void Workbook::readStyles(const std::string& part) {
    std::map<size_t, CellStyle> custom;
    bool inCellFormats = false;
    const auto start = [&](const XmlElement& element) {
        const size_t id = element.number("numFmtId").value_or(0);
        if (element.name == "numFmt") {
            custom[id] = customStyle(element["formatCode"]);
        } else if (element.name == "xf" && inCellFormats) {
            styles_.push_back(custom.contains(id) ? custom[id] : builtInStyle(id));
        }
        inCellFormats |= element.name == "cellXfs";
    };
    package_.parse(
        part, {start, [](std::string_view name, std::string_view /*text*/) { return name != "cellXfs"; }});
}

void Workbook::readSharedStrings(const std::string& part) {
    constexpr size_t mostBytes = 1'000'000'000;
    RichText richText;
    const auto end = [&](std::string_view name, std::string_view text) {
        richText.end(name, text, strings_);
        if (name == "si") {
            stringOffsets_.push_back(static_cast<uint32_t>(strings_.size()));
        }
        if (strings_.size() + (stringOffsets_.size() * sizeof(uint32_t)) > mostBytes) {
            package_.fail(
                std::format("its distinct texts take more than the limit of {}", byteSizeText(mostBytes)));
        }
        return true;
    };
    package_.parse(part, {[&](const XmlElement& element) { richText.start(element.name); }, end});
}

std::string_view Workbook::sharedString(std::string_view index) const {
    const auto at = parseIndex(index);
    if (!at || *at >= stringOffsets_.size() - 1) {
        package_.fail(std::format("it is damaged: there is no shared string {}", quote(index)));
    }
    return std::string_view(strings_).substr(stringOffsets_[*at],
                                             stringOffsets_[*at + 1] - stringOffsets_[*at]);
}

}  // namespace reckoner::source
