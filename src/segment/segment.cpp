#include "segment/segment.h"

#include "base/error.h"

namespace reckoner::segment {

Column::Column(const std::shared_ptr<const StoredFile>& file, const ColumnHeader& header,
               std::shared_ptr<const Dictionary> shared)
    : header_(header),
      planes_(file->items<uint8_t>(header.planes).data()),
      planeDistance_(planeSize(file->trailer().rows)),
      bounds_(file->items<BlockBounds>(header.bounds)),
      indexBuckets_(file->items<uint32_t>(header.indexBuckets)),
      indexEntries_(file->items<uint32_t>(header.indexEntries)),
      dictionary_(std::move(shared)) {
    if ((header.encoding == Encoding::Number) != (dictionary_ == nullptr)) {
        throw Error(Fault::InvalidData, "a segment's column is not of the expected type");
    }
    if (header.encoding == Encoding::OwnDictionary) {
        dictionary_ = std::make_shared<const Dictionary>(file, header.dictionary);
    }
    if (dictionary_ && header.nullCode > dictionary_->values().size()) {
        throw Error(Fault::InvalidData, "a segment is newer than its dictionary");
    }
}

Segment::Segment(std::shared_ptr<const StoredFile> file,
                 std::span<const std::shared_ptr<const Dictionary>> shared)
    : file_(std::move(file)), rows_(file_->trailer().rows) {
    const auto headers = file_->items<ColumnHeader>(file_->trailer().root);
    if (headers.size() != shared.size() || rows_ == 0) {
        throw Error(Fault::InvalidData, "a segment does not have the expected columns");
    }
    for (size_t i = 0; i < headers.size(); ++i) {
        columns_.emplace_back(file_, headers[i], shared[i]);
    }
}

}  // namespace reckoner::segment
