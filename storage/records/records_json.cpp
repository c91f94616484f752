#include "storage/records/records_json.h"

#include "storage/records/changes.h"
#include "storage/records/json.h"

namespace culprit {

void to_json(Json &out, const Step &step) {
  out = {{"name", step.name},
         {"result", to_string(step.result)},
         {"log_bytes", step.log_bytes},
         {"log_expired", step.log_expired},
         {"truncated", step.truncated}};
}

void to_json(Json &out, const Build &build) {
  out = {{"builder", build.builder},
         {"number", build.number},
         {"worker", or_null(build.worker)},
         {"branch", or_null(build.branch)},
         {"revision", or_null(build.commit.empty() ? build.revision : build.commit)},
         {"result", to_string(build.result)},
         {"started_at", build.started_at},
         {"finished_at", build.finished_at},
         {"url", or_null(build.url)},
         {"tags", build.tags},
         {"properties", Json::parse(build.properties)},
         {"placement", to_string(build.placement)},
         {"steps", build.steps}};
}

void to_json(Json &out, const FileChange &file) {
  out = {{"path", file.path}, {"status", to_string(file.status)}, {"functions", file.functions}};
}

void to_json(Json &out, const AreaTouch &touch) {
  out = {{"area", touch.area}, {"path", touch.path}, {"function", or_null(touch.function)}};
}

void to_json(Json &out, const Exhibit &exhibit) {
  out = {{"path", exhibit.path},
         {"line", exhibit.line.number},
         {"added", exhibit.line.added},
         {"text", exhibit.line.text}};
}

void from_json(const Json &in, Exhibit &exhibit) {
  exhibit = {in.at("path"), {in.at("line"), in.at("added"), in.at("text")}};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Suspect, commit, pr, title, author, probability, areas, evidence,
                                   diff)

void to_json(Json &out, const Link &link) {
  out = {{"pr", link.pr},
         {"area", link.area},
         {"relation", to_string(link.relation)},
         {"title", link.title},
         {"via", link.via}};
}

void from_json(const Json &in, Link &link) {
  link = {in.at("pr"), in.at("area"), parse_enum<Relation>(text_or_empty(in, "relation")).value(),
          in.at("title"), in.at("via")};
}

void to_json(Json &out, const Verdict &verdict) {
  out = {{"cause", to_string(verdict.cause)},
         {"confidence", verdict.confidence},
         {"reason", verdict.reason},
         {"advice", or_null(verdict.advice)},
         {"good", or_null(verdict.good)},
         {"bad", or_null(verdict.bad)},
         {"range_size", verdict.range_size},
         {"suspects", verdict.suspects},
         {"links", verdict.links},
         {"exposed", verdict.exposed},
         {"conflict", verdict.conflict},
         {"remedy", verdict.remedy}};
}

void from_json(const Json &in, Verdict &verdict) {
  verdict = {.cause = parse_enum<Cause>(text_or_empty(in, "cause")).value(),
             .confidence = in.at("confidence"),
             .reason = in.at("reason"),
             .advice = text_or_empty(in, "advice"),
             .good = text_or_empty(in, "good"),
             .bad = text_or_empty(in, "bad"),
             .range_size = in.at("range_size"),
             .suspects = in.at("suspects"),
             .links = in.at("links"),
             .exposed = in.at("exposed"),
             .conflict = in.at("conflict").get<std::optional<Commit>>(),
             .remedy = in.at("remedy")};
}

void to_json(Json &out, const BuilderShare &share) {
  out = {{"builder", share.name},
         {"failing_builds", share.failing_builds},
         {"first_number", share.first_number},
         {"url", or_null(share.url)}};
}

void from_json(const Json &in, BuilderShare &share) {
  share = {in.at("builder"), in.at("failing_builds"), in.at("first_number"),
           text_or_empty(in, "url")};
}

void set_properties(Build &build, const Json &properties) {
  build.properties = dump(properties);
  const Json checkouts = properties.value("got_revision", Json());
  for (const Json &checkout : checkouts) // Iterating over a string visits the string.
    if (checkout.is_string() && !checkout.get_ref<const std::string &>().empty())
      build.checkouts.push_back(checkout.get<std::string>());
}

template <class T> std::string encode(const T &value) { return dump(Json(value)); }
template <class T> T decode(std::string_view text) {
  return text == "[]" ? T() : Json::parse(text).get<T>(); // Every step has a list, mostly empty.
}

template std::string encode(const Failure &);
template Failure decode(std::string_view);
template std::string encode(const Verdict &);
template Verdict decode(std::string_view);
template std::string encode(const std::vector<std::string> &);
template std::vector<std::string> decode(std::string_view);
template std::string encode(const std::vector<BuilderShare> &);
template std::vector<BuilderShare> decode(std::string_view);

} // namespace culprit
