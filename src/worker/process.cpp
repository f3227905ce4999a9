#include "worker/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <mutex>

#include "base/cancellation.h"
#include "base/files.h"
#include "base/text.h"

namespace reckoner::worker {
namespace {

/// A worker's last message. Its status alone would not do, since a library may exit with zero half-way.
const Json& farewell() {
    static const Json message = "finished";
    return message;
}

/// A running worker, killed if it is destroyed first.
class Child {
public:
    Child(std::string_view kind, bool hasEnvironment, const Descriptor& input, const Descriptor& output) {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
        std::array<std::string, 3> words = {"reckoner", std::string(command), std::string(kind)};
        const std::array<char*, 4> arguments = {words[0].data(), words[1].data(), words[2].data(), nullptr};
        std::vector<char*> variables;
        for (char** variable = environ; *variable != nullptr; ++variable) {
            if (hasEnvironment || std::string_view(*variable).starts_with("LD_LIBRARY_PATH=")) {
                variables.push_back(*variable);
            }
        }
        variables.push_back(nullptr);
        errno = posix_spawn(&id_, "/proc/self/exe", &actions, nullptr, arguments.data(), variables.data());
        posix_spawn_file_actions_destroy(&actions);
        if (errno != 0) {
            throwSystemError("start", "a worker process");
        }
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    ~Child() {
        if (id_ != 0) {
            ::kill(id_, SIGKILL);
            wait();
        }
    }

    [[nodiscard]] uint64_t memoryBytes() const {
        uint64_t mapped = 0;
        uint64_t resident = 0;
        uint64_t fromFiles = 0;
        std::ifstream(std::format("/proc/{}/statm", id_)) >> mapped >> resident >> fromFiles;
        return (resident - fromFiles) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
    }

    int wait() {
        int status = 0;
        TEMP_FAILURE_RETRY(::waitpid(id_, &status, 0));
        id_ = 0;
        return status;
    }

private:
    pid_t id_ = 0;
};

/// Held in memory, so that neither side waits on the other to take it.
Descriptor fileWith(std::string_view content) {
    Descriptor file(::memfd_create("job", MFD_CLOEXEC));
    file.write(content, "a worker's job");
    ::lseek(file.get(), 0, SEEK_SET);
    return file;
}

/// Passes on the whole messages in `received`, and removes them. A line that is a number announces a binary
/// message of that size.
void deliver(std::string& received, const MessageSink& onMessage) {
    constexpr size_t mostMessageBytes = 256'000'000;
    for (size_t end = 0; (end = received.find('\n')) != std::string::npos; received.erase(0, end + 1)) {
        Json message = Json::parse(std::string_view(received).substr(0, end));
        if (message.is_number_unsigned()) {
            const auto size = message.get<size_t>();
            if (size >= received.size() - end) {
                break;
            }
            const auto* bytes = reinterpret_cast<const uint8_t*>(received.data()) + end + 1;
            message = Json::binary(std::vector(bytes, bytes + size));
            end += size;
        } else if (message.contains("error")) {
            throw Error(faultWithCode(message.at("error").get<std::string>()), "{}",
                        message.at("message").get<std::string>());
        }
        onMessage(message);
    }
    if (received.size() > mostMessageBytes) {
        throw Error(Fault::TooLarge, "the result is too large: a few of its rows take over {}",
                    byteSizeText(mostMessageBytes));
    }
}

#ifdef __SANITIZE_ADDRESS__
/// Its shadow memory, and the freed blocks that it holds back.
constexpr uint64_t sanitizerBytes = 400'000'000;
#else
constexpr uint64_t sanitizerBytes = 0;
#endif

void enforce(const Limits& limits, const Child& child, std::chrono::steady_clock::time_point started) {
    if (child.memoryBytes() > limits.memoryBytes + sanitizerBytes) {
        throw Error(Fault::OutOfResources,
                    "the worker process needs more than the {} that limits.memory allows",
                    byteSizeText(limits.memoryBytes));
    }
    if (std::chrono::steady_clock::now() - started > limits.time) {
        throw Error(Fault::TimedOut, "the worker process ran for more than {} seconds", limits.time.count());
    }
}

}  // namespace

void run(std::string_view kind, const Json& job, const Limits& limits, const MessageSink& onMessage,
         const std::stop_token& stop) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        throwSystemError("start", "a worker process");
    }
    const Descriptor messages(ends[0]);
    // CBOR, since a path need not be UTF-8.
    std::string order;
    Json::to_cbor({{"parent", ::getpid()}, {"background", limits.background}, {"job", job}}, order);
    Child child(kind, limits.hasEnvironment, fileWith(order), Descriptor(ends[1]));

    const auto started = std::chrono::steady_clock::now();
    std::string received;
    bool hasFinished = false;
    const MessageSink onAnyMessage = [&](const Json& message) {
        hasFinished = message == farewell();
        if (!hasFinished) {
            onMessage(message);
        }
    };
    for (ssize_t count = 1; count > 0;) {
        throwIfStopped(stop);
        enforce(limits, child, started);
        if (pollfd waiting{.fd = messages.get(), .events = POLLIN}; ::poll(&waiting, 1, 50) > 0) {
            std::array<char, 65'536> buffer;
            count = TEMP_FAILURE_RETRY(::read(messages.get(), buffer.data(), buffer.size()));
            received.append(buffer.data(), static_cast<size_t>(std::max<ssize_t>(count, 0)));
            deliver(received, onAnyMessage);
        }
    }
    if (const int status = child.wait(); status != 0 || !hasFinished) {
        throw Error(Fault::Internal, "the worker process ended unexpectedly ({})",
                    WIFSIGNALED(status) ? ::strsignal(WTERMSIG(status))
                                        : std::format("status {}", WEXITSTATUS(status)));
    }
}

int serve(const std::function<void(const Json& job, const MessageSink& send)>& work) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::prctl(PR_SET_NAME, "reckoner-worker");
    std::ofstream("/proc/self/oom_score_adj")
        << 500;  // short of memory, the system kills this before the server

    const Descriptor output(STDOUT_FILENO);
    std::mutex sending;
    const MessageSink send = [&](const Json& message) {
        const std::scoped_lock lock(sending);
        constexpr std::string_view target = "to the parent process";
        if (!message.is_binary()) {
            return output.write(jsonText(message) + '\n', target);
        }
        const auto& bytes = message.get_binary();
        output.write(std::format("{}\n", bytes.size()), target);
        output.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, target);
    };
    try {
        const Json order = Json::from_cbor(Descriptor(STDIN_FILENO).readToEnd("the job"));
        if (order.at("parent") != ::getppid()) {
            return 1;
        }
        if (order.at("background")) {
            constexpr int lowPriority = 10;
            ::setpriority(PRIO_PROCESS, 0, lowPriority);
        }
        work(order.at("job"), send);
        send(farewell());
        return 0;
    } catch (...) {
        const Error error = currentError();
        send({{"error", errorCode(error.fault())}, {"message", error.what()}});
        return 1;
    }
}

}  // namespace reckoner::worker
