// pull.h - An open pull request. A merged one is a Commit.
#pragma once
#include "storage/records/commit.h"

namespace culprit {

struct OpenPull {
  int number = 0;
  std::string title, author, url;
  std::string base; ///< The branch that it would be merged into.
  std::string head; ///< The hash of its newest commit.
  bool draft = false;
  Time updated_at = 0;
};

/// With the keys of a Commit's JSON, so that one list can hold both.
void to_json(nlohmann::json &out, const OpenPull &pull);

struct AreaPull {
  OpenPull pull;
  AreaTouch touch;
};

} // namespace culprit
