#pragma once

#include <chrono>
#include <memory>
#include <mutex>

#include "base/error.h"
#include "base/files.h"

namespace reckoner::source {

/// Signs in as one principal from a keytab, and again when half of the ticket's life is over. Its tickets
/// are in memory and its own. Thread-safe.
class Kerberos {
public:
    Kerberos(std::string principal, fs::path keytab);
    ~Kerberos();

    /// The SPNEGO `Authorization` header for one request to a host. Throws Fault::Unavailable.
    std::string authorization(const std::string& host);
    /// Has the next request sign in afresh.
    void forgetTickets();

private:
    class Login;
    using Clock = std::chrono::system_clock;

    void renewIfDue();

    std::string principal_;
    fs::path keytab_;
    std::mutex mutex_;
    std::unique_ptr<Login> login_;
    /// Why the last sign-in failed, if it did.
    std::string failure_;
    Clock::time_point nextSignIn_;
};

}  // namespace reckoner::source
