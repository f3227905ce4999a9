#include "worker/confinement.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include "base/error.h"

namespace reckoner::worker {
namespace {

// Landlock's interface, which is newer than the headers that we build with.
constexpr long landlockCreateRuleset = 444;
constexpr long landlockAddRule = 445;
constexpr long landlockRestrictSelf = 446;
constexpr int landlockAskVersion = 1;
constexpr int landlockPathBeneath = 1;

constexpr uint64_t mayWriteFile = 1 << 1;
constexpr uint64_t mayReadFile = 1 << 2;
constexpr uint64_t mayReadFolder = 1 << 3;
constexpr uint64_t mayRemoveFolder = 1 << 4;
constexpr uint64_t mayRemoveFile = 1 << 5;
constexpr uint64_t mayMakeFolder = 1 << 7;
constexpr uint64_t mayMakeFile = 1 << 8;
constexpr uint64_t mayTruncate = 1 << 14;

struct [[gnu::packed]] PathRule {
    uint64_t rights;
    int32_t descriptor;
};

/// DuckDB looks here for how much memory and how many cores it has.
constexpr std::array machineFacts = {"/proc/self/cgroup", "/sys/fs/cgroup", "/sys/devices/system/cpu"};

bool restrictFiles(std::span<const std::string> readable) {
    const long version = ::syscall(landlockCreateRuleset, nullptr, 0, landlockAskVersion);
    if (version < 1) {
        return false;
    }
    // Version 1 has 13 rights, and the next two add one each.
    const uint64_t known = (uint64_t{1} << (12 + std::min(version, 3L))) - 1;
    const Descriptor rules(static_cast<int>(::syscall(landlockCreateRuleset, &known, sizeof known, 0)));
    const auto allow = [&](const char* path, uint64_t rights) {
        const Descriptor file(::open(path, O_PATH | O_CLOEXEC));
        const PathRule rule{.rights = rights & known, .descriptor = file.get()};
        if (file.get() >= 0 && ::syscall(landlockAddRule, rules.get(), landlockPathBeneath, &rule, 0) != 0) {
            throwSystemError("confine", "a worker's files");
        }
    };
    allow(".", mayWriteFile | mayReadFile | mayReadFolder | mayRemoveFolder | mayRemoveFile | mayMakeFolder |
                   mayMakeFile | mayTruncate);
    for (const char* path : machineFacts) {
        allow(path, mayReadFile);
    }
    for (const std::string& path : readable) {
        allow(path.c_str(), mayReadFile);
    }
    if (::syscall(landlockRestrictSelf, rules.get(), 0) != 0) {
        throwSystemError("confine", "a worker's files");
    }
    return true;
}

#if defined(__x86_64__)
constexpr uint32_t architecture = AUDIT_ARCH_X86_64;
constexpr auto olderCalls = std::to_array<uint32_t>(
    {SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_time});
#elif defined(__aarch64__)
constexpr uint32_t architecture = AUDIT_ARCH_AARCH64;
constexpr std::array<uint32_t, 0> olderCalls;
#endif

constexpr uint32_t rseqCall = architecture == AUDIT_ARCH_X86_64 ? 334 : 293;

// clang-format off
constexpr auto allowedCalls = std::to_array<uint32_t>({
    // Files
    SYS_read, SYS_pread64, SYS_write, SYS_pwrite64, SYS_writev, SYS_openat, SYS_close, SYS_lseek, SYS_fstat,
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_readlinkat, SYS_getcwd, SYS_getdents64,
    SYS_mkdirat, SYS_unlinkat, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    // Memory
    SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_brk, SYS_sysinfo,
    // Threads
    SYS_futex, SYS_set_robust_list, rseqCall, SYS_sched_yield, SYS_sched_getaffinity, SYS_getcpu, SYS_gettid,
    SYS_getpid, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
    SYS_exit, SYS_exit_group,
    // Time and chance
    SYS_clock_gettime, SYS_gettimeofday, SYS_clock_nanosleep, SYS_nanosleep, SYS_getrandom,
#ifdef __SANITIZE_ADDRESS__
    // The sanitizers test whether memory can be read by writing it to a pipe.
    SYS_pipe2, SYS_fcntl,
#endif
});
// clang-format on

/// Any other call fails as if the kernel lacked it, which the C library is written to cope with.
std::vector<sock_filter> callFilter() {
    const auto load = [](size_t offset) {
        return sock_filter{.code = BPF_LD | BPF_W | BPF_ABS, .k = static_cast<uint32_t>(offset)};
    };
    const auto skip = [](uint16_t test, uint32_t value, uint8_t ifSo, uint8_t ifNot) {
        return sock_filter{
            .code = static_cast<uint16_t>(BPF_JMP | test), .jt = ifSo, .jf = ifNot, .k = value};
    };
    constexpr sock_filter allow{.code = BPF_RET, .k = SECCOMP_RET_ALLOW};
    constexpr sock_filter refuse{.code = BPF_RET, .k = SECCOMP_RET_ERRNO | ENOSYS};

    std::vector program = {load(offsetof(seccomp_data, arch)), skip(BPF_JEQ, architecture, 1, 0), refuse,
                           load(offsetof(seccomp_data, nr))};
    for (const std::span<const uint32_t> calls : {std::span<const uint32_t>(allowedCalls), {olderCalls}}) {
        for (const uint32_t call : calls) {
            program.insert(program.end(), {skip(BPF_JEQ, call, 0, 1), allow});
        }
    }
    program.insert(program.end(), {skip(BPF_JEQ, SYS_clone, 0, 3), load(offsetof(seccomp_data, args)),
                                   skip(BPF_JSET, CLONE_THREAD, 0, 1), allow, refuse});
    return program;
}

bool restrictCalls() {
    std::vector<sock_filter> program = callFilter();
    const sock_fprog filter{.len = static_cast<uint16_t>(program.size()), .filter = program.data()};
    if (::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &filter) == 0) {
        return true;
    }
    if (errno != ENOSYS && errno != EINVAL) {
        throwSystemError("confine", "a worker's system calls");
    }
    return false;
}

void dropDescriptors() {
    ::dup2(Descriptor::open("/dev/null", O_WRONLY).get(), STDERR_FILENO);
    std::vector<int> open;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
        open.push_back(std::stoi(entry.path().filename()));
    }
    for (const int descriptor : open) {
        if (descriptor > STDERR_FILENO) {
            ::close(descriptor);
        }
    }
}

}  // namespace

Walls confine(const fs::path& folder, std::span<const std::string> readable) {
    constexpr rlimit none{};
    dropDescriptors();
    if (::chdir(folder.c_str()) != 0 || ::clearenv() != 0 || ::setrlimit(RLIMIT_CORE, &none) != 0 ||
        ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) {
        throwSystemError("confine", "a worker");
    }
    return {.files = restrictFiles(readable), .calls = restrictCalls()};
}

}  // namespace reckoner::worker
