#include "source/text/staging.h"

namespace reckoner::source {

DataFile stageText(const ReadJob& job, FileFormat /*format*/) {
    throw Error(Fault::InvalidData, "{}: only Parquet files can be read", job.name);
}

}  // namespace reckoner::source
