// access.h - Finds out, with GET requests alone, whether the credentials can do what is asked.
#pragma once
#include "server/github/credentials.h"
#include "server/triage/comment_policy.h"

namespace culprit::github {

/// Says who is signed in. Throws std::runtime_error with what to fix.
std::string check_access(const GitHubConfig &config, const Credentials &credentials,
                         const CommentPolicy &policy);

} // namespace culprit::github
