#include "parsers/layout/failure_list.h"

#include "parsers/layout/lit_lines.h"
#include "parsers/signature.h"

#include <fmt/core.h>

#include <span>

namespace culprit::parsing {
namespace {
size_t key_of(Text text) { return std::hash<Text>()(text); }

size_t text_bytes(const Failure &failure) {
  size_t bytes = 0;
  for (const std::string *text :
       {&failure.test, &failure.target, &failure.file, &failure.key_line, &failure.summary,
        &failure.excerpt, &failure.cause, &failure.command, &failure.advice, &failure.pass})
    bytes += text->size();
  for (const std::string &symbol : failure.symbols)
    bytes += sizeof(std::string) + symbol.size();
  for (const Check &check : failure.checks) {
    bytes += sizeof check + check.file.size() + check.message.size() + check.expected.size() +
             check.actual.size();
    for (const std::string &variable : check.variables)
      bytes += sizeof(std::string) + variable.size();
  }
  return bytes;
}

/// Whether a failure that the log does not name mentions the file of `test`.
bool mentions(const Failure &failure, Text test) {
  const Text name = base_name(last_part(test, " "));
  return base_name(failure.file) == name || contains(failure.command, name) ||
         contains(failure.excerpt, name);
}
} // namespace

bool FailureList::wants_output(std::string_view test) const {
  const auto known = tests_.find(key_of(test));
  return known == tests_.end() || !notes_[known->second].has_output;
}

bool FailureList::fit(Failure &failure) {
  if (failure.checks.size() > limits_.checks) {
    failure.checks.resize(limits_.checks);
    truncated_ = true;
  }
  if (bytes_ + text_bytes(failure) > limits_.result_bytes / 2) {
    std::string().swap(failure.excerpt);
    std::string().swap(failure.command);
    failure.checks.clear();
    truncated_ = true;
  }
  failure.checks.shrink_to_fit();
  const size_t bytes = bytes_ + text_bytes(failure);
  if (bytes > limits_.result_bytes)
    return false;
  bytes_ = bytes;
  return true;
}

bool FailureList::append(Failure failure, Note note) {
  if (failures_.size() >= limits_.failures || !fit(failure)) {
    truncated_ = true;
    return false;
  }
  // Doubling a large vector would hold both copies; reserved pages cost nothing until used.
  if (failures_.size() == 1024)
    failures_.reserve(limits_.failures);
  if (!failure.test.empty())
    tests_.emplace(key_of(failure.test), failures_.size());
  failures_.push_back(std::move(failure));
  notes_.push_back(note);
  return true;
}

void FailureList::add_test(Failure failure, bool has_output) {
  const auto known = tests_.find(key_of(failure.test));
  if (known == tests_.end()) {
    append(std::move(failure), {.has_output = has_output});
  } else if (has_output && !notes_[known->second].has_output && fit(failure)) {
    if (failure.status != "FAIL" || failures_[known->second].status == "FAIL")
      failures_[known->second] = std::move(failure);
    notes_[known->second].has_output = true;
  }
}

void FailureList::add_shard(const std::string &shard, std::vector<Failure> cases) {
  const size_t first = failures_.size();
  for (Failure &failure : cases)
    add_test(std::move(failure), true);
  if (failures_.size() == first)
    return;
  tests_.emplace(key_of(shard), first);
  shards_.push_back({shard, first, failures_.size()});
}

void FailureList::add_listed(Failure failure) {
  const auto known = tests_.find(key_of(failure.test));
  if (known == tests_.end()) {
    // A name that is cut off adds only that something failed.
    if (!failure.test.empty() || empty())
      append(std::move(failure), {.listed = true});
    return;
  }
  notes_[known->second].listed = true;
  // A banner says FAILED whatever the result was, so the list may know better.
  Failure &earlier = failures_[known->second];
  if (earlier.status == "FAIL" && failure.status != "FAIL" && earlier.kind == FailureKind::Test) {
    failure.exit_code = earlier.exit_code;
    failure.excerpt = std::move(earlier.excerpt);
    failure.command = std::move(earlier.command);
    earlier = std::move(failure);
  }
}

void FailureList::add_other(Failure failure) {
  // A diagnostic counts once wherever it recurs; anything else, once for each target.
  const bool located = !failure.file.empty() && failure.kind != FailureKind::Link &&
                       failure.kind != FailureKind::Crash;
  const bool by_file =
      located && (failure.target.empty() || failure.kind == FailureKind::Configure);
  const size_t key = key_of(by_file   ? fmt::format("{} {}", to_string(failure.kind), failure.file)
                            : located ? fmt::format("{} {} {}", to_string(failure.kind),
                                                    failure.file, failure.line.value_or(0))
                                      : failure.signature + failure.target);
  if (!others_.contains(key) && append(std::move(failure), {.has_output = true}))
    others_.insert(key);
}

void FailureList::end_command(std::int64_t exit_code) {
  for (; command_start_ < failures_.size(); ++command_start_)
    if (Failure &failure = failures_[command_start_]; failure.test.empty() && !failure.exit_code)
      failure.exit_code = exit_code;
}

void FailureList::settle_shards() {
  // Until the summary confirms the cases' names, the log has only shown the shard's.
  for (const Shard &shard : shards_) {
    const auto notes = std::span(notes_).subspan(shard.first, shard.end - shard.first);
    if (std::ranges::any_of(notes, &Note::listed))
      continue;
    failures_[shard.first].test = shard.name;
    for (Note &note : notes.subspan(1))
      note.dropped = true;
  }
  // Without -v, a shard has a result line, and the list then names its cases instead.
  if (std::ranges::any_of(notes_, &Note::listed))
    for (size_t i = 0; i < failures_.size(); ++i)
      if (!notes_[i].listed && !notes_[i].has_output && shard_program(failures_[i].test))
        notes_[i].dropped = true;
}

/// A paste often has a test's output without its banner, and its name somewhere else.
void FailureList::name_anonymous_tests() {
  constexpr size_t paste_failures = 200;
  if (failures_.size() > paste_failures)
    return;
  for (size_t i = 0; i < failures_.size(); ++i) {
    Failure &anonymous = failures_[i];
    if (!anonymous.test.empty() || !anonymous.target.empty() || !notes_[i].has_output ||
        anonymous.kind > FailureKind::Test)
      continue;
    for (size_t j = 0; j < failures_.size(); ++j) {
      const Failure &named = failures_[j];
      if (notes_[j].has_output || notes_[j].dropped || named.status != "FAIL" ||
          named.test.empty() || (failures_.size() > 2 && !mentions(anonymous, named.test)))
        continue;
      anonymous.test = named.test;
      anonymous.status = named.status;
      sign(anonymous);
      notes_[j].dropped = true;
      break;
    }
  }
}

std::vector<Failure> FailureList::take() {
  settle_shards();
  name_anonymous_tests();
  std::erase_if(failures_, [&](const Failure &failure) {
    return notes_[&failure - failures_.data()].dropped;
  });
  return std::move(failures_);
}

} // namespace culprit::parsing
