#pragma once

#include "fixture.h"
#include "mock_server.h"
#include "source/source.h"

namespace reckoner::source {

/// A project whose source is a mock. Tests change the mock only between their calls.
class RemoteTest : public Files {
protected:
    struct Object {
        std::string content;
        int version = 0;
    };

    void put(const std::string& path, std::string content) {
        objects[path] = {std::move(content), ++versions};
    }

    void putParquet(const std::string& path, const std::string& select) {
        writeParquet("made.parquet", select);
        put(path, readFile(at("made.parquet")));
    }

    void connect(std::string_view type, const Settings& settings, uint64_t mirrorBytes = 100'000'000) {
        source = std::ranges::find(connectors(), type, &Connector::type)
                     ->open(settings, {.name = "lake",
                                       .projectFolder = folder.path(),
                                       .mirrorFolder = at(".mirror"),
                                       .mirrorBytes = mirrorBytes});
    }

    std::unique_ptr<Feed> feedOf(const FileSpec& spec) {
        return source->openFiles(
            spec, {.projectFolder = folder.path(), .stateFolder = at(".state"), .database = &database});
    }

    TablePtr tableAt(std::string path) { return feedOf({.path = std::move(path)})->load({}); }

    Lines fetchedRows(const TablePtr& table, const std::string& clauses = "ORDER BY ALL") {
        const auto pin = table->fetch(indexesBelow(table->pieces().size()), {});
        return rowsOf(table, clauses);
    }

    /// Of whole and of partial files.
    [[nodiscard]] uint64_t mirroredBytes() const {
        uint64_t bytes = 0;
        for (const auto& entry : fs::directory_iterator(at(".mirror/files/x").parent_path())) {
            bytes += entry.file_size();
        }
        return bytes;
    }

    /// A handler that lets `interfere` see and change each reply.
    auto handledBy(std::function<MockReply(MockRequest&)> answer) {
        return [this, answer = std::move(answer)](MockRequest& request) {
            const std::scoped_lock lock(serving_);
            MockReply reply = answer(request);
            if (interfere) {
                interfere(request, reply);
            }
            return reply;
        };
    }

    std::map<std::string, Object> objects;
    int versions = 0;
    std::function<void(MockRequest&, MockReply&)> interfere;
    std::unique_ptr<Source> source;

private:
    std::mutex serving_;
};

/// About 80 kB that do not compress.
inline std::string bulkyRows(int seed) {
    return std::format("SELECT {} AS k, hash(range + {} * 10000) AS noise FROM range(10000)", seed, seed);
}

inline auto isUnavailable(const std::string& text) {
    return failsWith(Fault::Unavailable, text);
}

}  // namespace reckoner::source
