#include "query/query_log_entries.h"

#include "base/number.h"
#include "base/text.h"
#include "base/time.h"
#include "base/utf8.h"
#include "query/query_log_files.h"
#include "semantic/request_json.h"

namespace reckoner::query {
namespace {

constexpr size_t mostLoggedBytes = 8 << 10;

/// Appends `,"key":"text"`, with null for no text. A long text is cut between characters.
void appendLoggedText(std::string& out, std::string_view key, std::string_view text) {
    out.append(",\"").append(key).append("\":");
    size_t kept = std::min(text.size(), mostLoggedBytes);
    while (kept < text.size() && kept > mostLoggedBytes - 3 && !startsCharacter(text[kept])) {
        --kept;
    }
    text = text.substr(0, kept);
    if (text.empty()) {
        out += "null";
    } else if (isUtf8(text)) {
        appendJsonString(out, text);
    } else {
        out += jsonText(text);
    }
}

std::string_view takeLastLine(std::string_view& lines) {
    const auto* end = static_cast<const char*>(::memrchr(lines.data(), '\n', lines.size()));
    const size_t start = end == nullptr ? 0 : static_cast<size_t>(end - lines.data()) + 1;
    const std::string_view line = lines.substr(start);
    lines = lines.substr(0, std::max<size_t>(start, 1) - 1);
    return line;
}

}  // namespace

void appendEntryLine(std::string& out, const LogEntry& entry, std::string_view server, bool isSlow) {
    out.append(logLineStart).append(R"("time":")").append(utcText(entry.time)).append("\"");
    appendLoggedText(out, "user", entry.user);
    appendLoggedText(out, "server", server);
    appendLoggedText(out, "question", entry.question);
    appendLoggedText(out, "name", entry.name);
    appendLoggedText(out, "servedBy", entry.servedBy);
    appendLoggedText(out, "error", entry.fault ? errorCode(*entry.fault) : "");
    out += R"(,"rows":)";
    appendDecimal(out, entry.rows, 0);
    out += R"(,"elapsedMs":)";
    appendDecimal(out, entry.elapsed.count(), 3);
    out += isSlow ? R"(,"slow":true)" : R"(,"slow":false)";
    appendLoggedText(out, "request", entry.request);
    out += R"(,"requestCut":)";
    out += entry.request.size() > mostLoggedBytes ? "true}\n" : "false}\n";
}

LogSelection LogSelection::read(std::string_view request) {
    const Json document = semantic::parseRequestJson(request);
    semantic::requireKeys(document, "the request", {"slow", "user", "name", "limit"});
    LogSelection selection{.slowOnly = semantic::flagAt(document, "slow", false),
                           .limit = semantic::countAt(document, "limit", 100, 10'000)};
    // A quote inside a text is escaped, so a mark can match only the key itself.
    for (const std::string_view key : {"user", "name"}) {
        if (const Json* value = semantic::member(document, key)) {
            appendLoggedText(selection.marks.emplace_back(), key, semantic::scalarText(*value, key));
        }
    }
    return selection;
}

std::string LogSelection::listing(const std::list<MappedFile>& files) const {
    std::vector<std::pair<std::string, std::string_view>> found;
    for (const MappedFile& file : files) {
        for (std::string_view lines = file.bytes(); !lines.empty() && found.size() < limit;) {
            const std::string_view line = takeLastLine(lines);
            const bool matches =
                std::ranges::all_of(marks, [&](const std::string& mark) { return line.contains(mark); });
            if (auto entry = matches ? readLogLine(line) : std::nullopt;
                entry && (*entry)["time"].is_string()) {
                // Without its Z, a time sorts as text whether or not it has a fraction.
                const auto& time = (*entry)["time"].get_ref<const std::string&>();
                found.emplace_back(time.substr(0, time.find('Z')), line.substr(logLineStart.size()));
            }
        }
    }
    std::ranges::stable_sort(found, std::greater(), [](const auto& one) -> auto& { return one.first; });
    std::string body = R"({"queries":[)";
    for (const auto& [time, keys] : found) {
        body.append(body.ends_with('[') ? "{" : ",{").append(keys);
    }
    return body + "]}";
}

}  // namespace reckoner::query
