#include "semantic/report.h"

#include "base/json.h"

namespace reckoner::semantic {

std::string headerJson(const ReportField& field, Kind kind) {
    const auto text = [](const std::optional<std::string>& value) {
        return value ? jsonText(*value) : "null";
    };
    return std::format(
        R"({{"fieldId":{},"codeName":{},"fieldName":{},"displayName":{},"dataSetId":{},"type":"{}"}})",
        text(field.id), text(field.codeName), text(field.fieldName), text(field.displayName),
        text(field.dataSetId), kindName(kind));
}

}  // namespace reckoner::semantic
