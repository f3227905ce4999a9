#include "editing/upload/survey.h"

#include "accelerate/inputs.h"
#include "catalog/document_text.h"
#include "editing/upload/placeholders.h"
#include "project/project.h"
#include "source/ambiguity.h"
#include "source/files/reader.h"
#include "starter/starter.h"

namespace reckoner::editing {
namespace {

struct SurveyJob {
    std::string name;
    std::string datasetName;
    std::string datasetJson;
    std::string projectFolder;
    std::string stateFolder;
    std::string spillFolder;
    std::string timeZone;
    uint64_t memoryBytes = 0;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SurveyJob, name, datasetName, datasetJson, projectFolder, stateFolder,
                                   spillFolder, timeZone, memoryBytes)

/// Loading Parquet reads only its footer, and a damaged page should be met here, not in the server.
void readEveryValue(const source::Table& table, duck::Connection& connection) {
    const auto columns = std::views::iota(0UZ, table.columns().size()) | std::ranges::to<std::vector>();
    try {
        connection.execute(std::format("SELECT max(hash(COLUMNS(*))) FROM ({})",
                                       table.scanSql(columns, accelerate::allPieces(table))));
    } catch (const Error& error) {
        throw Error(error.fault(), "the rows of {} cannot be read: {}", table.pieces().front().name,
                    error.what());
    }
}

std::string starterYaml(const SurveyJob& job) {
    const catalog::ResourcePtr resource =
        catalog::readResource({.kind = catalog::ResourceKind::Dataset, .name = job.datasetName},
                              catalog::parseJsonDocument(job.datasetJson));
    const source::FileSpec& files = std::get<catalog::DatasetSpec>(resource->spec).files;
    duck::Database database({.memoryBytes = job.memoryBytes / 2,
                             .spillFolder = job.spillFolder,
                             .timeZone = TimeZone::named(job.timeZone).value()});
    const source::FeedContext context{
        .projectFolder = job.projectFolder, .stateFolder = job.stateFolder, .database = &database};
    const source::TablePtr table = source::openLocalFiles(files, context)->load({});
    if (table->columns().empty()) {
        throw Error(Fault::InvalidData, "{} has no columns", files.path);
    }
    catalog::Diagnostics problems;
    const semantic::Dataset dataset = semantic::describeDataset(*resource, table->columns(), problems);
    project::failOn(problems);
    duck::Connection connection = database.connect();
    if (formatOf(files, files.path) == source::FileFormat::Parquet) {
        readEveryValue(*table, connection);
    } else if (resource->document->find("nullValues") == nullptr) {
        askAboutPlaceholders(*table, connection);
    }
    return starter::reportYaml(job.name, dataset) + "---\n" +
           starter::modelAndDashboardYaml(job.name, dataset, *table, connection);
}

}  // namespace

std::vector<catalog::Node> surveyInWorker(project::Project& project, const catalog::Resource& dataset,
                                          const std::string& name, const std::stop_token& stop) {
    const ScratchFolder scratch(project.scratchFolder());
    const SurveyJob job{.name = name,
                        .datasetName = dataset.name.value,
                        .datasetJson = documentJson(*dataset.document),
                        .projectFolder = project.folder().path(),
                        .stateFolder = project::datasetStateIn(project.folder().state(), dataset.name.value),
                        .spillFolder = scratch.path() / "spill",
                        .timeZone = std::string(project.settings().timeZone.name()),
                        .memoryBytes = project.settings().limits.memory};
    std::string yaml;
    const auto take = [&](const Json& message) {
        if (message.contains("setting")) {
            throw source::Ambiguity({Fault::InvalidData, "{}", message.at("cause").get<std::string>()},
                                    {.setting = message.at("setting"),
                                     .column = message.at("column"),
                                     .choices = message.at("choices")});
        }
        yaml = message.at("yaml");
    };
    worker::run(surveyJobKind, job,
                {.memoryBytes = job.memoryBytes, .background = true, .hasEnvironment = false}, take, stop);
    catalog::Diagnostics problems;
    std::vector<catalog::Node> documents = parseYaml(name, yaml, problems);
    project::failOn(problems);
    return documents;
}

void runSurveyJob(const Json& job, const worker::MessageSink& send) {
    try {
        send({{"yaml", starterYaml(job.get<SurveyJob>())}});
    } catch (const source::Ambiguity& ambiguity) {
        const auto& [setting, column, choices] = ambiguity.question;
        send({{"cause", ambiguity.what()}, {"setting", setting}, {"column", column}, {"choices", choices}});
    }
}

}  // namespace reckoner::editing
