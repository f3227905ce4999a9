#pragma once

#include "source/files/data_file.h"
#include "source/files/examiner.h"

namespace reckoner::source {

/// What reading one file needs.
struct ReadJob {
    const FileSpec& spec;
    /// For messages.
    std::string name;
    fs::path path;
    /// Where to put a copy for the engine, if it needs one.
    fs::path stagedPath;
    std::stop_token stop;
};

/// The declared format, else the one that the name's extension stands for, else Parquet.
FileFormat formatOf(const FileSpec& spec, std::string_view name);

/// Reads a file of any format. The caller fills in its key and stamp. Throws Fault::Unavailable if it is a
/// Parquet file that has no footer, and Fault::InvalidData if it cannot be read.
DataFile readDataFile(const ReadJob& job, Examiner& examiner);

/// Gives up to so many of a file's last bytes.
using EndReader = std::function<std::string(uint64_t)>;

/// The same for a file that is not yet at `job.path`, if it is Parquet and its footer tells all.
std::optional<DataFile> readFooterOnly(const ReadJob& job, const EndReader& readEnd, Examiner& examiner);

}  // namespace reckoner::source
