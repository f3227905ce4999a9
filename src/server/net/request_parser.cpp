#include "server/net/request_parser.h"

#include "base/text.h"
#include "identity/tokens.h"

namespace reckoner::server {

using ParseError = boost::beast::http::error;

static_assert(RequestParser::mostHeadBytes > identity::Tokens::mostBytes);

RequestParser::RequestParser(Request& request) : request_(request) {
    header_limit(mostHeadBytes);
    body_limit(boost::none);
}

std::optional<Response> RequestParser::limitBody(uint64_t mostBytes, std::string_view setting) {
    mostBodyBytes_ = mostBytes;
    limitSetting_ = setting;
    body_limit(mostBytes);
    return content_length().value_or(0) > mostBytes ? std::optional(refusal(ParseError::body_limit))
                                                    : std::nullopt;
}

std::optional<Response> RequestParser::consume(std::string& input) {
    if (input.empty()) {
        return std::nullopt;
    }
    Code code;
    eager(hasHead());
    input.erase(0, put(boost::asio::const_buffer(input.data(), input.size()), code));
    if (code == ParseError::need_more) {
        // An unfinished line, such as a trailer, must not grow without end.
        code = input.size() > mostHeadBytes ? make_error_code(ParseError::header_limit) : Code();
    }
    return code ? std::optional(refusal(code)) : std::nullopt;
}

Response RequestParser::refusal(Code code) const {
    if (code == ParseError::body_limit) {
        const std::string source = limitSetting_.empty()
                                       ? "this route takes no more"
                                       : std::format("the limit is {} in reckoner.yaml", limitSetting_);
        return errorResponse({Fault::TooLarge, "the request's body is over {} bytes; {}",
                              groupedDigits(mostBodyBytes_), source});
    }
    if (code == ParseError::header_limit) {
        return errorResponse({Fault::TooLarge, "the request's URL and headers are over {} bytes",
                              groupedDigits(mostHeadBytes)},
                             431);
    }
    return errorResponse({Fault::InvalidRequest, "the request is not plain HTTP/1.1: {}", code.message()});
}

void RequestParser::on_request_impl(boost::beast::http::verb, Text method, Text target, int version, Code&) {
    const size_t mark = target.find('?');
    request_.method = method;
    request_.path = target.substr(0, mark);
    request_.query = mark == Text::npos ? "" : target.substr(mark + 1);
    request_.isHttp11 = version >= 11;
}

void RequestParser::on_field_impl(Field, Text name, Text value, Code&) {
    request_.addHeader(name, value);
}

void RequestParser::on_header_impl(Code& code) {
    // Beast would take such a request to have no body, and read the body as the next request.
    const std::string_view coding = request_.header("transfer-encoding");
    if (!coding.empty() && !equalIgnoringAsciiCase(coding, "chunked")) {
        code = ParseError::bad_transfer_encoding;
    }
}

size_t RequestParser::on_body_impl(Text bytes, Code&) {
    request_.body += bytes;
    return bytes.size();
}

size_t RequestParser::on_chunk_body_impl(uint64_t, Text bytes, Code& code) {
    return on_body_impl(bytes, code);
}

}  // namespace reckoner::server
