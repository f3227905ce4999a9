#include "query/call_audit.h"

namespace reckoner::query {

identity::AuditEvent auditEventOf(Reading reading, const identity::Principal& principal,
                                  std::string address) {
    // Above limits.requestBytes, unless that is raised. Escaped, it still fits in the catalog.
    constexpr size_t longestRequest = 2 << 20;
    std::string squeezed;
    if (reading.request.size() > longestRequest) {  // or spacing could push all that was asked past the cut
        const auto areSpaces = [](unsigned char left, unsigned char right) {
            return left <= ' ' && right <= ' ';
        };
        std::ranges::unique_copy(reading.request, std::back_inserter(squeezed), areSpaces);
        reading.request = squeezed;
    }
    const std::string_view request = reading.request.substr(0, longestRequest);
    std::string detail;
    detail.reserve((request.size() * 5 / 4) + 64);
    detail += R"({"rows":)";
    detail += reading.rows ? std::to_string(*reading.rows) : "null";
    detail += R"(,"request":)";
    // Bytes that are not UTF-8 pass through here, and the log replaces them.
    appendJsonString(detail, request);
    detail += request.size() < reading.request.size() ? R"(,"requestCut":true})" : "}";
    return identity::AuditEvent{.action = std::string(reading.action),
                                .subject = std::move(reading.subject),
                                .outcome = std::string(reading.rows ? "ok" : errorCode(reading.rows.error())),
                                .detail = std::move(detail),
                                .address = std::move(address)}
        .by(principal);
}

Reading readingOf(const Call& call, std::string_view name, bool isExport,
                  const std::expected<Answer, Error>& outcome) {
    Reading reading{.action = call.question == Question::Report ? "page" : questionName(call.question),
                    .subject = std::string(subjectKind(call.question)),
                    .request = call.body};
    if (outcome) {
        reading.rows = outcome->rows;
    } else {
        reading.rows = std::unexpected(outcome.error().fault());
    }
    if (isExport || call.explain) {
        reading.action = isExport ? "export" : "explain";
    }
    if (!name.empty()) {
        reading.subject.append(" ").append(name);
    }
    return reading;
}

}  // namespace reckoner::query
