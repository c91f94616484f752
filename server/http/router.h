// router.h - Finds a request's route, checks who may call it, and turns errors into replies.
#pragma once
#include "server/http/call.h"
#include "server/http/server.h"

namespace culprit {

/// The result refers to `service`.
HttpHandlers make_handlers(const Service &service);

} // namespace culprit
