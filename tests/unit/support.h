#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "base/files.h"

namespace reckoner {

/// A folder for one test's files.
inline ScratchFolder testFolder() {
    return ScratchFolder(fs::path(::testing::TempDir()) / "reckoner-tests");
}

/// Matches a callable that throws this fault, with this text in its message.
inline auto failsWith(Fault fault, const std::string& text = "") {
    return ::testing::Throws<Error>(
        ::testing::AllOf(::testing::Property(&Error::fault, fault),
                         ::testing::Property(&Error::what, ::testing::HasSubstr(text))));
}

}  // namespace reckoner
