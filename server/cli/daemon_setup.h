// daemon_setup.h - What `serve`, and the commands that stand in for it, make of the config.
#pragma once
#include "server/config/config.h"
#include "server/github/credentials.h"
#include "server/pipeline/pipeline.h"

namespace culprit {

class HttpServer;

PipelineOptions pipeline_options(const Config &config);

/// Nothing if GitHub is not configured. Throws std::runtime_error if they cannot be what is needed.
std::optional<github::Credentials> load_credentials(const Config &config);
/// What works, but probably not as it was meant to.
std::vector<std::string> github_warnings(const Config &config,
                                         const github::Credentials &credentials);

/// Throws std::runtime_error unless the data folder has a database.
std::filesystem::path existing_database(const std::string &data);

/// Prints the line that scripts wait for. `what` is empty, or ends with a space.
void announce(std::string_view what, const HttpServer &server);

} // namespace culprit
