#include "storage/records/commit.h"

#include "storage/records/json.h"

namespace culprit {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Undo, reland, fix, commits, prs, titles)

std::string encode_undo(const Undo &undo) { return dump(undo); }

Undo decode_undo(std::string_view text) { return Json::parse(text); }

void to_json(Json &out, const Commit &commit) {
  out = {{"commit", commit.sha},
         {"pr", commit.pr},
         {"title", commit.title},
         {"author", commit.author},
         {"time", commit.time}};
}

void from_json(const Json &in, Commit &commit) {
  commit = {.sha = in.at("commit"),
            .title = in.at("title"),
            .author = in.at("author"),
            .time = in.at("time"),
            .pr = in.at("pr").get<std::optional<int>>()};
}

} // namespace culprit
