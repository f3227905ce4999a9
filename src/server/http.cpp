#include "server/http.h"

#include <cctype>
#include <charconv>
#include <chrono>
#include <ranges>

#include "base/json.h"
#include "base/number.h"
#include "base/text.h"
#include "base/utf8.h"

namespace reckoner::server {
namespace {

/// The text before and after the first mark, trimmed.
std::pair<std::string_view, std::string_view> splitAt(std::string_view text, char mark) {
    const size_t at = std::min(text.find(mark), text.size());
    return {trim(text.substr(0, at)), trim(text.substr(std::min(at + 1, text.size())))};
}

/// In a list such as `a=1; b=2`, what follows the name and its mark.
template <typename Equal = std::equal_to<>>
std::optional<std::string_view> findInList(std::string_view list, char separator, std::string_view name,
                                           char mark, Equal equal = {}) {
    for (const auto item : std::views::split(list, separator)) {
        if (const auto [key, value] = splitAt(std::string_view(item), mark); equal(key, name)) {
            return value;
        }
    }
    return std::nullopt;
}

bool isHeaderNamed(std::string_view line, std::string_view name) {
    return line.starts_with(name) && line.substr(name.size()).starts_with(':');
}

std::string_view reasonPhrase(int status) {
    static constexpr auto phrases = std::to_array<std::pair<int, std::string_view>>({
        {200, "OK"},
        {303, "See Other"},
        {400, "Bad Request"},
        {401, "Unauthorized"},
        {403, "Forbidden"},
        {404, "Not Found"},
        {405, "Method Not Allowed"},
        {408, "Request Timeout"},
        {409, "Conflict"},
        {413, "Content Too Large"},
        {429, "Too Many Requests"},
        {431, "Request Header Fields Too Large"},
        {499, "Client Closed Request"},
        {500, "Internal Server Error"},
        {503, "Service Unavailable"},
        {504, "Gateway Timeout"},
    });
    const auto* found = std::ranges::find(phrases, status, [](const auto& phrase) { return phrase.first; });
    return found == phrases.end() ? "" : found->second;
}

const std::string& httpDateNow() {
    thread_local std::chrono::sys_seconds formatted;
    thread_local std::string text;
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    if (std::exchange(formatted, now) != now) {
        text = std::format("{:%a, %d %b %Y %T} GMT", now);
    }
    return text;
}

}  // namespace

void Request::addHeader(std::string_view name, std::string_view value) {
    constexpr size_t usualBytes = 768;
    headers_.reserve(usualBytes);
    headers_.append(asciiLower(name)).append(":").append(value).append("\n");
}

std::string_view Request::header(std::string_view name) const {
    for (std::string_view rest = headers_; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        if (isHeaderNamed(line, name)) {
            return line.substr(name.size() + 1);
        }
        rest.remove_prefix(line.size() + 1);
    }
    return {};
}

size_t Request::countHeaders(std::string_view name) const {
    return std::ranges::count_if(std::views::split(headers_, '\n'), [&](const auto& line) {
        return isHeaderNamed(std::string_view(line), name);
    });
}

std::vector<std::string_view> Request::listedIn(std::string_view name) const {
    std::vector<std::string_view> items;
    for (const auto part : std::views::split(headers_, '\n')) {
        if (const std::string_view line(part); isHeaderNamed(line, name)) {
            for (const auto item : std::views::split(line.substr(name.size() + 1), ',')) {
                items.push_back(trim(std::string_view(item)));
            }
        }
    }
    return items;
}

std::optional<std::string_view> Request::bearerToken() const {
    constexpr std::string_view scheme = "Bearer ";
    const std::string_view authorization = header("authorization");
    return equalIgnoringAsciiCase(authorization.substr(0, scheme.size()), scheme)
               ? std::optional(trim(authorization.substr(scheme.size())))
               : std::nullopt;
}

bool Request::isSecure() const {
    return overTls || equalIgnoringAsciiCase(header("x-forwarded-proto"), "https");
}

std::vector<std::pair<std::string, std::string>> Request::queryParameters() const {
    std::string spaced = query;
    std::ranges::replace(spaced, '+', ' ');
    std::vector<std::pair<std::string, std::string>> parameters;
    for (const auto item : std::views::split(spaced, '&')) {
        if (const auto [name, value] = splitAt(std::string_view(item), '='); !name.empty()) {
            parameters.emplace_back(percentDecode(name), percentDecode(value));
        }
    }
    return parameters;
}

std::optional<std::string> Request::queryParameter(std::string_view name) const {
    return findInList(query, '&', name, '=').transform(percentDecode);
}

std::optional<std::string_view> Request::cookie(std::string_view name) const {
    return findInList(header("cookie"), ';', name, '=');
}

bool Request::acceptsGzip() const {
    const auto weight = findInList(header("accept-encoding"), ',', "gzip", ';', equalIgnoringAsciiCase);
    return weight && (weight->empty() || parseDouble(splitAt(*weight, '=').second) > 0.0);
}

bool Request::forbidsCache() const {
    return findInList(header("cache-control"), ',', "no-cache", '=', equalIgnoringAsciiCase).has_value();
}

void Response::addHeader(std::string_view name, std::string_view value) {
    headers.append(name).append(": ").append(value).append("\r\n");
}

Response errorResponse(const Error& error, std::optional<int> status) {
    Response response{.status = status.value_or(httpStatus(error.fault())), .error = error};
    response.body = jsonText({{"error", {{"code", errorCode(error.fault())}, {"message", error.what()}}}});
    if (error.fault() == Fault::Unauthenticated) {
        response.addHeader("WWW-Authenticate", "Bearer");
    } else if (error.fault() == Fault::Overloaded) {
        response.addHeader("Retry-After", "1");
    }
    return response;
}

void appendHead(std::string& out, const Request& request, const Response& response) {
    out += "HTTP/1.1 ";
    appendDecimal(out, response.status, 0);
    out.append(" ").append(reasonPhrase(response.status));
    out.append("\r\nDate: ").append(httpDateNow());
    out.append("\r\nContent-Type: ").append(response.contentType);
    // No cache may keep the answer to a POST (RFC 9110, 9.3.3), and a browser shows or runs nothing that it
    // asked for with a bearer token. So a program's request is spared two lines that it would have to parse.
    const bool isForAProgram =
        request.method == "POST" && request.bearerToken() && response.contentType == jsonType;
    if (!isForAProgram) {
        out.append("\r\nX-Content-Type-Options: nosniff\r\nCache-Control: ");
        out.append(response.isImmutable ? "max-age=31536000, immutable" : "no-store");
    }
    out.append("\r\n").append(response.headers);
}

std::string percentDecode(std::string_view text) {
    std::string decoded;
    for (size_t i = 0; i < text.size(); ++i) {
        auto byte = static_cast<unsigned char>(text[i]);
        if (byte == '%') {
            const std::string_view digits = text.substr(i + 1, 2);
            if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() != 2) {
                throw Error(Fault::InvalidRequest,
                            "a % in the URL is not followed by two hexadecimal digits");
            }
            i += 2;
        }
        decoded += static_cast<char>(byte);
    }
    if (!isUtf8(decoded)) {
        throw Error(Fault::InvalidRequest, "the URL is not percent-encoded UTF-8");
    }
    return decoded;
}

std::string attachmentNamed(std::string_view fileName) {
    std::string plain;
    std::string encoded;
    for (const char c : fileName) {
        const auto byte = static_cast<unsigned char>(c);
        const bool ordinary =
            (byte < 0x80 && std::isalnum(byte) != 0) || c == '-' || (c == '.' && !plain.empty());
        const bool unsafe = byte < 0x20 || byte == 0x7F || std::string_view("\"*./:<>?\\|").contains(c);
        if (startsCharacter(byte)) {
            plain += ordinary ? c : '_';
        }
        encoded += ordinary ? std::string(1, c) : unsafe || c == '_' ? "_" : std::format("%{:02X}", byte);
    }
    return std::format(R"(attachment; filename="{}"; filename*=UTF-8''{})", plain, encoded);
}

}  // namespace reckoner::server
