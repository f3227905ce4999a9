#include <unistd.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "duck/database.h"
#include "duck/quote.h"
#include "identity/tokens.h"
#include "project/folder.h"

// NOLINTBEGIN(readability-identifier-naming)
namespace reckoner::embedded {
extern const std::string_view bank_generate;
extern const std::string_view bank_datasets;
extern const std::string_view bank_reports;
extern const std::string_view bank_models;
}  // namespace reckoner::embedded
// NOLINTEND(readability-identifier-naming)

namespace reckoner::cli {
namespace {

void generateBank(const fs::path& folder, uint64_t rows, const std::stop_token& stop) {
    const ProgressBar progress(std::format("Generating a bank with {}", counted(rows, "transaction")));
    const ScratchFolder scratch(project::Folder(folder).state() / "scratch");
    const fs::path lake = scratch.path() / "lake";
    fs::create_directory(lake);
    duck::Database({.spillFolder = scratch.path() / "spill"})
        .connect(stop)
        .execute(std::format("SET VARIABLE rows = {}; SET VARIABLE seed = 1; SET VARIABLE lake = {};\n{}",
                             rows, duck::literal(lake.native()), embedded::bank_generate));
    fs::rename(lake, folder / "lake");
    writeFileAtomically(folder / "datasets.yaml", embedded::bank_datasets);
    writeFileAtomically(folder / "reports.yaml", embedded::bank_reports);
    writeFileAtomically(folder / "models.yaml", embedded::bank_models);
}

}  // namespace

void demo(const DemoOptions& options, const std::stop_token& stop) {
    std::optional<ScratchFolder> temporary;
    if (options.folder.empty()) {
        temporary.emplace(fs::temp_directory_path() / std::format("reckoner-demo-{}", ::getuid()));
    }
    const fs::path folder = temporary ? temporary->path() / "bank" : fs::path(options.folder);
    fs::create_directories(folder);
    const auto isVisible = [](const fs::directory_entry& entry) {
        return !entry.path().filename().native().starts_with('.');
    };
    if (std::ranges::none_of(fs::directory_iterator(folder), isVisible)) {
        generateBank(folder, options.rows, stop);
    } else if (!fs::exists(folder / "lake") || !fs::exists(folder / "reports.yaml")) {
        throw Error(Fault::InvalidRequest,
                    "{} holds other files: give --dir an empty folder, or an earlier demo's",
                    folder.native());
    }

    const std::string token =
        identity::Tokens(project::Folder(folder).state())
            .issue({.name = "demo", .role = identity::Role::Admin}, std::chrono::days(1));
    if (::isatty(STDERR_FILENO) != 0) {
        printNote(
            std::format("The project is in {}: edit its YAML and the server follows.\nOpen this link to sign "
                        "in, and press Ctrl-C to stop.",
                        folder.native()));
    }
    serve(folder, options.address, stop, "/signin?token=" + token + "#/dashboards/business");
}

}  // namespace reckoner::cli
