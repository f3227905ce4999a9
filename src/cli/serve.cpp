#include <charconv>

#include "base/log.h"
#include "base/text.h"
#include "catalog/sign_in_settings.h"
#include "cli/commands.h"
#include "cli/people.h"
#include "cli/terminal.h"
#include "identity/outside/settings_check.h"
#include "project/project.h"
#include "query/executor.h"
#include "server/server.h"

namespace reckoner::cli {
namespace {

server::Options listeningOn(std::string_view address) {
    const size_t colon = address.rfind(':');
    const std::string_view port = address.substr(colon == std::string_view::npos ? 0 : colon + 1);
    server::Options options;
    if (colon == std::string_view::npos || colon == 0 || !isDigits(port) ||
        std::from_chars(port.begin(), port.end(), options.port).ec != std::errc()) {
        throw Error(Fault::InvalidRequest, "--listen takes HOST:PORT, such as {}, not {}", defaultAddress,
                    quote(address));
    }
    options.host = address.substr(0, colon);
    std::erase_if(options.host, [](char c) { return c == '[' || c == ']'; });
    return options;
}

/// Faulty documents stop a start. Faulty data does not, or one broken file would keep every report down.
/// Nor does a document in the catalog, which only a running server can mend.
void requireServable(project::Project& project, const project::Resolution& resolution) {
    const auto isOurs = [](const catalog::Diagnostic& problem) {
        return problem.fault == Fault::InvalidProject && problem.at.line > 0;
    };
    const auto isMisshapen = [&](const catalog::ResourcePtr& resource) {
        return std::ranges::any_of(resource->problems, isOurs);
    };
    const auto works = [](const auto& compiled) { return compiled.second != nullptr; };
    const bool servesAny = resolution.isPending() ||
                           std::ranges::any_of(resolution.compiled->reports, works) ||
                           std::ranges::any_of(resolution.compiled->models, works);
    if (!project.settingsProblems().empty() || resolution.hasUnreadableFile ||
        std::ranges::any_of(std::views::values(resolution.resources), isMisshapen) ||
        (!servesAny && std::ranges::any_of(resolution.problems, isOurs))) {
        project::failOn(resolution.problems);
    }
    catalog::Diagnostics problems;
    identity::checkServerSettings(project.settings(), project.folder().path(), problems);
    project::failOn(problems);
}

identity::Gate::Options gateOptionsOf(project::Project& project, const identity::Outside& outside) {
    const catalog::Settings& settings = project.settings();
    return {.stateFolder = project.folder().state(),
            .secret = settings.signIn->secret,
            .sessions = {.idle = settings.sessions.idle, .lifetime = settings.sessions.lifetime},
            .directory = &project.directory(),
            .renew = [&outside](const identity::Principal& then) { return outside.current(then); }};
}

/// A catalog that is damaged or too new stops a start. One that is down does not.
void requireSoundCatalog(store::Database& catalog) {
    try {
        catalog.read([](store::Transaction&) {});
    } catch (const Error& error) {
        if (error.fault() != Fault::Unavailable) {
            throw;
        }
    }
}

class Logging {
public:
    Logging() { startLogging(LogLevel::Info); }
    Logging(const Logging&) = delete;
    Logging& operator=(const Logging&) = delete;
    ~Logging() { stopLogging(); }
};

}  // namespace

void serve(const std::string& folder, const std::string& address, const std::stop_token& stop,
           const std::string& linkPath) {
    // Long enough to open what is unchanged. Requests for data that takes longer will wait for it.
    constexpr auto startPatience = std::chrono::milliseconds(2000);
    server::Options options = listeningOn(address);
    std::error_code leftToFolder;
    const bool isNew = fs::create_directory(folder, leftToFolder);
    const project::Folder root(folder);
    std::optional<Logging> logging;
    std::optional<project::Memory> memory;

    // Everything rests on the settings, so new ones start it all again.
    while (!stop.stop_requested()) {
        std::stop_source ending;
        const std::stop_callback onStop(stop, [&] { ending.request_stop(); });
        project::Project project(root, {.serves = true,
                                        .onNewSettings = [&] { ending.request_stop(); },
                                        .memory = std::exchange(memory, std::nullopt)});
        const bool isFirst = !logging;
        if (const auto view = project.settle(stop, startPatience); isFirst) {
            requireServable(project, view.resolution);
            requireSoundCatalog(project.catalog());
            logging.emplace();
            if (isNew) {
                logEvent(LogLevel::Warning, "project_created", {{"folder", root.path().native()}});
            }
        }
        project.openSnapshots();

        const catalog::Limits& limits = project.settings().limits;
        options.basePath = project.settings().basePath;
        options.trustedProxies = project.settings().trustedProxies;
        options.corsOrigins = project.settings().corsOrigins;
        options.timeZone = project.settings().timeZone.name();
        options.exportByDefault = project.settings().exportByDefault;
        const auto& tls = project.settings().tls;
        options.certificate =
            tls ? std::make_shared<identity::ServerCertificate>(*tls, root.path()) : nullptr;
        options.requestBytes = limits.requestBytes;
        options.uploadBytes = limits.uploadBytes;
        options.connections = limits.connections;
        options.requestTime = limits.requestTime;
        options.exportTime = limits.exportTime;
        query::Executor executor(project, project.database(),
                                 {.cacheBytes = limits.cache,
                                  .mostQueued = limits.queue,
                                  .log = &project.queryLog(),
                                  .audit = &project.audit(),
                                  .sql = {.scratchFolder = project.scratchFolder(), .limits = limits.sql}});
        const identity::Outside outside(*project.settings().signIn, root.path(), &project.directory());
        identity::Gate gate(project.catalog(), gateOptionsOf(project, outside));
        server::Server server(options, executor, gate,
                              {.catalog = &project.catalog(),
                               .audit = &project.audit(),
                               .directory = &project.directory(),
                               .outside = &outside,
                               .project = &project});
        options.port = server.port();
        project.startServing();
        project.catalog().follow();
        project.audit().startUpkeep();
        const std::string origin = std::format("{}://{}:{}", tls ? "https" : "http",
                                               address.substr(0, address.rfind(':')), options.port);
        std::jthread offering;
        if (isFirst && linkPath.empty()) {
            printResult(origin);
            offering = offerFirstAdmin(project.catalog(), origin + options.basePath);
        } else if (isFirst) {
            printResult(std::format("{}{}{}", origin, options.basePath, linkPath));
        } else {
            logEvent(LogLevel::Info, "settings_applied");
        }
        server.run(ending.get_token());
        memory = project.memory();
    }
}

}  // namespace reckoner::cli
