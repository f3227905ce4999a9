#include "worker/process.h"

#include "support.h"

namespace reckoner::worker {
namespace {

/// A worker is this same program, so it must take up its job before the tests start.
[[gnu::constructor]] void actAsWorker(int count, char** words) {
    if (count != 3 || words[1] != command) {
        return;
    }
    const std::string_view kind = words[2];
    std::_Exit(serve([&](const Json& job, const MessageSink& send) {
        send(job);
        if (kind == "quitter") {
            std::_Exit(0);
        }
    }));
}

std::vector<Json> messagesOf(std::string_view kind, const Json& job) {
    std::vector<Json> messages;
    run(kind, job, {.memoryBytes = 1 << 30}, [&](const Json& message) { messages.push_back(message); }, {});
    return messages;
}

TEST(Process, PassesOnOnlyTheJobsOwnMessages) {
    const Json job = {{"rows", 3}};
    EXPECT_EQ(Json(messagesOf("echo", job)), Json::array({job}));
}

TEST(Process, FailsWhenAWorkerExitsWithZeroBeforeItHasFinished) {
    EXPECT_THAT([] { messagesOf("quitter", {{"rows", 3}}); },
                failsWith(Fault::Internal, "ended unexpectedly"));
}

}  // namespace
}  // namespace reckoner::worker
