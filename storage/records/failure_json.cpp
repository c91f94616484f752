#include "storage/records/failure_json.h"

#include "storage/records/json.h"

#include <stdexcept>

namespace culprit {
namespace {

/// Each of these lists a value's fields once, for reading and for writing.
template <class Value, class Visit> void check_fields(Value &check, Visit visit) {
  visit("file", check.file);
  visit("line", check.line);
  visit("column", check.column);
  visit("directive", check.directive);
  visit("message", check.message);
  visit("expected", check.expected);
  visit("actual", check.actual);
  visit("intruding", check.intruding);
  visit("variables", check.variables);
}

template <class Value, class Visit> void failure_fields(Value &failure, Visit visit) {
  visit("test", failure.test);
  visit("status", failure.status);
  visit("exit_code", failure.exit_code);
  visit("target", failure.target);
  visit("file", failure.file);
  visit("line", failure.line);
  visit("directive", failure.directive);
  visit("key_line", failure.key_line);
  visit("signature", failure.signature);
  visit("summary", failure.summary);
  visit("excerpt", failure.excerpt);
  visit("checks", failure.checks);
  visit("cause", failure.cause);
  visit("command", failure.command);
  visit("run_line", failure.run_line);
  visit("pass", failure.pass);
  visit("advice", failure.advice);
  visit("symbols", failure.symbols);
  visit("sanitizer", failure.sanitizer);
  visit("silent", failure.silent);
  visit("log_line", failure.log_line);
}

struct Write {
  Json &out;
  void operator()(const char *key, const std::string &text) const { out[key] = or_null(text); }
  template <class T> void operator()(const char *key, const T &value) const { out[key] = value; }
};

struct Read {
  const Json &in;
  template <class T> void operator()(const char *key, T &value) const {
    const auto found = in.find(key);
    value = found == in.end() || found->is_null() ? T() : found->template get<T>();
  }
};
} // namespace

void to_json(Json &out, const Check &check) { check_fields(check, Write{out}); }

void from_json(const Json &in, Check &check) { check_fields(check, Read{in}); }

void to_json(Json &out, const Failure &failure) {
  out = {{"kind", to_string(failure.kind)}};
  failure_fields(failure, Write{out});
  if (failure.log_line == 0)
    out["log_line"] = nullptr;
}

void from_json(const Json &in, Failure &failure) {
  const std::string name = text_or_empty(in, "kind");
  const auto kind = parse_failure_kind(name);
  if (!kind)
    throw std::invalid_argument("unknown failure kind '" + name + "'");
  failure.kind = *kind;
  failure_fields(failure, Read{in});
}

void to_json(Json &out, const Report &report) {
  out = {{"builder", or_null(report.builder)},
         {"worker", or_null(report.worker)},
         {"step", or_null(report.step)},
         {"url", or_null(report.url)},
         {"pr", report.pr},
         {"title", or_null(report.title)}};
}

void to_json(Json &out, const ParsedLog &log) {
  out = {{"report", log.report},
         {"failures", log.failures},
         {"flaky_passes", log.flaky_passes},
         {"truncated", log.truncated}};
}

void write_json(std::ostream &out, ParsedLog log) {
  const std::vector<Failure> failures = std::move(log.failures);
  log.failures.clear();
  Json rest = log;
  rest.erase("failures");
  out << R"({"failures":[)";
  for (const Failure &failure : failures)
    out << (&failure == failures.data() ? "" : ",") << dump(failure);
  out << "]," << dump(rest).substr(1);
}

} // namespace culprit
