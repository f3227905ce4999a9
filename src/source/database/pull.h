#pragma once

#include "source/database/session.h"
#include "source/files/state_folder.h"

namespace reckoner::source::db {

/// A query whose rows are copied into Parquet files.
struct Pull {
    const Driver& driver;
    const Account& account;
    std::string sql;
    /// For messages.
    std::string name;
};

/// A piece ends at whichever it reaches first. That depends only on the rows before, so rows that are
/// appended leave all pieces but the last as they were.
constexpr size_t rowsPerPiece = 500'000;
constexpr size_t bytesPerPiece = 32 << 20;

/// Stages at least one piece, each under a key made of its content and place. Needs the folder's lock.
std::vector<DataFile> pullPieces(const Pull& pull, const StateFolder& folder, const std::stop_token& stop);

}  // namespace reckoner::source::db
