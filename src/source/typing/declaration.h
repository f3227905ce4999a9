#pragma once

#include "source/files/data_file.h"
#include "source/typing/conversion.h"

namespace reckoner::source {

/// The declared `type`, else the one that the `format` has the fields for.
Type declaredType(const ColumnSpec& declared);

/// The conversion of a stored column, unless it depends on a profile of the values' text.
std::optional<Conversion> directConversion(const StoredColumn& stored,
                                           const std::optional<ColumnSpec>& declared, const FileSpec& spec);

/// Makes that text, with null for the spec's `nullValues`.
Rewrite textOf(const StoredColumn& stored, const FileSpec& spec);
Origin originOf(const StoredColumn& stored);

}  // namespace reckoner::source
