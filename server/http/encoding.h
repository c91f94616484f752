// encoding.h - Spares a client the bytes that it already has, and compresses the rest.
#pragma once
#include "server/http/message.h"

namespace culprit {

/// Gives a successful GET an ETag, or turns it into a 304, and gzips a body if the client can read
/// that. A stream passes unchanged.
Response encode_for(const Request &request, Response response);

} // namespace culprit
