#include "source/hdfs/kerberos.h"

#include <gssapi/gssapi_ext.h>
#include <gssapi/gssapi_krb5.h>
#include <krb5.h>

#include "base/value_text.h"

namespace reckoner::source {
namespace {

/// Calls a function when it goes out of scope. Kerberos frees each kind of handle in its own way.
using Cleanup = std::shared_ptr<void>;

Cleanup cleanup(std::function<void()> action) {
    return {nullptr, [action = std::move(action)](void* /*nothing*/) { action(); }};
}

gss_OID spnego() {
    static std::array<unsigned char, 6> number{0x2b, 0x06, 0x01, 0x05, 0x05, 0x02};  // 1.3.6.1.5.5.2
    static gss_OID_desc mechanism{number.size(), number.data()};
    return &mechanism;
}

std::string takeBytes(gss_buffer_desc& buffer) {
    std::string bytes(static_cast<const char*>(buffer.value), buffer.length);
    OM_uint32 ignored = 0;
    gss_release_buffer(&ignored, &buffer);
    return bytes;
}

std::string gssMessage(OM_uint32 major, OM_uint32 minor) {
    OM_uint32 ignored = 0;
    OM_uint32 position = 0;
    gss_buffer_desc text{};
    gss_display_status(&ignored, minor != 0 ? minor : major, minor != 0 ? GSS_C_MECH_CODE : GSS_C_GSS_CODE,
                       GSS_C_NO_OID, &position, &text);
    return text.value == nullptr ? "no reason was given" : takeBytes(text);
}

}  // namespace

/// One ticket-granting ticket, and the service tickets that it has been exchanged for.
class Kerberos::Login {
public:
    Login(const std::string& principal, const fs::path& keytab) {
        require(krb5_init_context(&context_));
        freeContext_ = cleanup([this] { krb5_free_context(context_); });
        require(krb5_cc_new_unique(context_, "MEMORY", nullptr, &cache_));
        freeCache_ = cleanup([this] { krb5_cc_destroy(context_, cache_); });
        obtainTicket(principal, keytab);
        adoptTicket();
    }
    Login(const Login&) = delete;
    Login& operator=(const Login&) = delete;

    [[nodiscard]] Clock::time_point halfLife() const { return obtained_ + (lifetime_ / 2); }
    [[nodiscard]] bool isValid() const { return Clock::now() < obtained_ + lifetime_; }

    [[nodiscard]] std::string token(const std::string& host) const {
        // SPNEGO hides why it has no service ticket, so plain Kerberos fetches that first.
        std::ignore = tokenOf(gss_mech_krb5, host);
        return tokenOf(spnego(), host);
    }

private:
    [[nodiscard]] std::string tokenOf(gss_OID mechanism, const std::string& host) const {
        std::string service = "HTTP@" + host;
        gss_buffer_desc serviceText{service.size(), service.data()};
        gss_name_t target = GSS_C_NO_NAME;
        gss_ctx_id_t session = GSS_C_NO_CONTEXT;
        const Cleanup release = cleanup([&] {
            OM_uint32 ignored = 0;
            gss_release_name(&ignored, &target);
            gss_delete_sec_context(&ignored, &session, GSS_C_NO_BUFFER);
        });
        gss_buffer_desc token{};
        OM_uint32 minor = 0;
        OM_uint32 major = gss_import_name(&minor, &serviceText, GSS_C_NT_HOSTBASED_SERVICE, &target);
        if (GSS_ERROR(major) == 0) {
            major = gss_init_sec_context(&minor, credential_, &session, target, mechanism, 0, 0,
                                         GSS_C_NO_CHANNEL_BINDINGS, GSS_C_NO_BUFFER, nullptr, &token, nullptr,
                                         nullptr);
        }
        if (GSS_ERROR(major) != 0) {
            throw Error(Fault::Unavailable, "Kerberos gave no ticket for HTTP/{}: {}", host,
                        gssMessage(major, minor));
        }
        return takeBytes(token);
    }

    void require(krb5_error_code code) const {
        if (code != 0) {
            const char* message = krb5_get_error_message(context_, code);
            const Cleanup release = cleanup([&] { krb5_free_error_message(context_, message); });
            throw Error(Fault::Unavailable, "{}", message);
        }
    }

    void obtainTicket(const std::string& principal, const fs::path& keytab) {
        krb5_principal client = nullptr;
        require(krb5_parse_name(context_, principal.c_str(), &client));
        const Cleanup freeClient = cleanup([&] { krb5_free_principal(context_, client); });
        krb5_keytab keys = nullptr;
        require(krb5_kt_resolve(context_, ("FILE:" + keytab.native()).c_str(), &keys));
        const Cleanup closeKeys = cleanup([&] { krb5_kt_close(context_, keys); });
        krb5_get_init_creds_opt* options = nullptr;
        require(krb5_get_init_creds_opt_alloc(context_, &options));
        const Cleanup freeOptions = cleanup([&] { krb5_get_init_creds_opt_free(context_, options); });
        require(krb5_get_init_creds_opt_set_out_ccache(context_, options, cache_));

        krb5_creds ticket{};
        require(krb5_get_init_creds_keytab(context_, &ticket, client, keys, 0, nullptr, options));
        // Only the difference is used, as the KDC's clock is not ours.
        lifetime_ = std::chrono::seconds(static_cast<uint32_t>(ticket.times.endtime) -
                                         static_cast<uint32_t>(ticket.times.authtime));
        krb5_free_cred_contents(context_, &ticket);
    }

    /// The credential must cover SPNEGO by name, or that would use the process's default cache.
    void adoptTicket() {
        const std::string cacheName = std::format("MEMORY:{}", krb5_cc_get_name(context_, cache_));
        gss_key_value_element_desc cache{"ccache", cacheName.c_str()};
        const gss_key_value_set_desc store{1, &cache};
        std::array mechanisms{*gss_mech_krb5, *spnego()};
        gss_OID_set_desc wanted{mechanisms.size(), mechanisms.data()};
        OM_uint32 minor = 0;
        OM_uint32 major = gss_acquire_cred_from(&minor, GSS_C_NO_NAME, GSS_C_INDEFINITE, &wanted,
                                                GSS_C_INITIATE, &store, &credential_, nullptr, nullptr);
        freeCredential_ = cleanup([this] {
            OM_uint32 ignored = 0;
            gss_release_cred(&ignored, &credential_);
        });
        if (GSS_ERROR(major) == 0) {
            gss_OID_set_desc offered{1, gss_mech_krb5};
            major = gss_set_neg_mechs(&minor, credential_, &offered);
        }
        if (GSS_ERROR(major) != 0) {
            throw Error(Fault::Unavailable, "{}", gssMessage(major, minor));
        }
    }

    Clock::time_point obtained_ = Clock::now();
    std::chrono::milliseconds lifetime_{};
    krb5_context context_ = nullptr;
    krb5_ccache cache_ = nullptr;
    gss_cred_id_t credential_ = GSS_C_NO_CREDENTIAL;
    Cleanup freeContext_;
    Cleanup freeCache_;
    Cleanup freeCredential_;
};

Kerberos::Kerberos(std::string principal, fs::path keytab)
    : principal_(std::move(principal)), keytab_(std::move(keytab)) {}

Kerberos::~Kerberos() = default;

std::string Kerberos::authorization(const std::string& host) {
    const std::scoped_lock lock(mutex_);
    renewIfDue();
    // While the KDC is away, a ticket serves to the end of its life.
    if (!failure_.empty() && !(login_ && login_->isValid())) {
        throw Error(Fault::Unavailable, "cannot sign in to Kerberos as {} with the keytab {}: {}", principal_,
                    keytab_.native(), failure_);
    }
    std::string header = "Authorization: Negotiate ";
    appendBase64(header, login_->token(host));
    return header;
}

void Kerberos::forgetTickets() {
    const std::scoped_lock lock(mutex_);
    if (failure_.empty()) {
        nextSignIn_ = {};
    }
}

void Kerberos::renewIfDue() {
    const Clock::time_point start = Clock::now();
    if (start < nextSignIn_) {
        return;
    }
    try {
        login_ = std::make_unique<Login>(principal_, keytab_);
        failure_.clear();
        nextSignIn_ = login_->halfLife();
    } catch (const Error& error) {
        failure_ = error.what();
        // A KDC that is slow to fail is asked less often, so that requests do not queue up behind it.
        nextSignIn_ = Clock::now() + std::chrono::seconds(2) + (2 * (Clock::now() - start));
    }
}

}  // namespace reckoner::source
