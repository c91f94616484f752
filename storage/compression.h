// compression.h - Text as one zstd frame.
#pragma once
#include "storage/records/build.h"

namespace culprit {

LogFrame compress(std::string_view text);
/// Replaces `text`, whose room is used again. Throws if the frame is damaged.
void decompress(const LogFrame &frame, std::string &text);

} // namespace culprit
