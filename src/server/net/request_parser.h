#pragma once

#include <boost/beast/http/basic_parser.hpp>

#include "server/http.h"

namespace reckoner::server {

/// Parses one request, as its bytes arrive, straight into a Request.
class RequestParser final : private boost::beast::http::basic_parser<true> {
public:
    static constexpr size_t mostHeadBytes = 64 << 10;

    explicit RequestParser(Request& request);

    /// Call it once the head is here. Returns the answer to a request that announces a larger body.
    /// `setting` is empty for a limit that is fixed.
    std::optional<Response> limitBody(uint64_t mostBytes, std::string_view setting);

    /// Removes what it can use from the input, stopping at the end of the head and at the end of the body.
    /// Returns the answer to a request that is malformed or too large.
    std::optional<Response> consume(std::string& input);

    [[nodiscard]] bool hasHead() const { return is_header_done(); }
    [[nodiscard]] bool isWhole() const { return is_done(); }
    [[nodiscard]] bool wantsKeepAlive() const { return keep_alive(); }

private:
    using Code = boost::beast::error_code;
    using Text = boost::beast::string_view;
    using Field = boost::beast::http::field;

    [[nodiscard]] Response refusal(Code code) const;

    void on_request_impl(boost::beast::http::verb, Text method, Text target, int version, Code&) override;
    void on_field_impl(Field, Text name, Text value, Code&) override;
    void on_header_impl(Code& code) override;
    size_t on_body_impl(Text bytes, Code&) override;
    size_t on_chunk_body_impl(uint64_t, Text bytes, Code& code) override;

    void on_response_impl(int, Text, int, Code&) override {}
    void on_trailer_field_impl(Field, Text, Text, Code&) override {}
    void on_body_init_impl(const boost::optional<uint64_t>&, Code&) override {}
    void on_chunk_header_impl(uint64_t, Text, Code&) override {}
    void on_finish_impl(Code&) override {}

    Request& request_;
    uint64_t mostBodyBytes_ = 0;
    std::string_view limitSetting_;
};

}  // namespace reckoner::server
