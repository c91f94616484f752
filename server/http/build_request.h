// build_request.h - The body of POST /api/v1/builds.
#pragma once
#include "storage/records/build.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

/// Checks the body and compresses its logs. Throws HttpError with the field at fault.
Build read_build_request(nlohmann::json body);

} // namespace culprit
