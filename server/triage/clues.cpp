#include "server/triage/clues.h"

#include "parsers/text/mask.h"
#include "server/triage/configuration.h"
#include "server/triage/log_words.h"
#include "server/triage/paths.h"
#include "server/triage/test_location.h"
#include "storage/records/text.h"

#include <re2/re2.h>

namespace culprit {
namespace {

constexpr size_t most_names = 200;
constexpr size_t shortest_phrase = 10;

std::vector<std::string> names_in(std::string_view text) {
  std::vector<std::string> found;
  for_each_name(text, [&](std::string_view name) {
    if (found.size() < most_names)
      add_once(found, std::string(name));
  });
  return found;
}

/// The first mention of a name stands, so callers add the telling ones first.
void add_name(Clues &clues, std::string_view name, Mention mention, bool key = false) {
  if (!name.empty() && clues.names.size() < most_names &&
      std::ranges::find(clues.names, name, &NameClue::name) == clues.names.end())
    clues.names.push_back({std::string(name), mention, key});
}

void add_names(Clues &clues, std::string_view text, Mention mention) {
  for_each_name(text, [&](std::string_view name) { add_name(clues, name, mention); });
}

void add_phrase(Clues &clues, std::string_view phrase) {
  if (phrase.size() >= shortest_phrase && names_in(phrase).size() >= 2)
    add_once(clues.phrases, std::string(phrase));
}

/// Adds the names that `line` has and `other` lacks.
void add_difference(Clues &clues, std::string_view line, std::string_view other, Mention mention) {
  const std::string key = key_of(line);
  const std::vector<std::string> shared = names_in(other);
  for (const std::string &name : names_in(line))
    if (!contains(shared, name))
      add_name(clues, name, mention, name == key);
}

void add_checks(Clues &clues) {
  // Names inside FileCheck's own [[...]] and {{...}} belong to the test, not to the output.
  static const RE2 pattern_syntax(R"(\[\[.*?\]\]|\{\{.*?\}\})");
  constexpr size_t most_checks = 20;
  const std::vector<Check> &checks = clues.failure.checks;
  for (size_t i = 0; i < std::min(checks.size(), most_checks); ++i) {
    const Check &check = checks[i];
    std::string expected = check.expected;
    RE2::GlobalReplace(&expected, pattern_syntax, " ");
    if (check.directive.ends_with("-NOT")) {
      add_names(clues, expected, Mention::Gained);
      continue;
    }
    if (check.intruding)
      add_phrase(clues, trim(check.actual));
    // FileCheck's nearest line is the changed one only if it has much in common with the check.
    const bool similar = std::ranges::any_of(
        names_in(check.actual), [&](const std::string &name) { return has(expected, name); });
    add_difference(clues, check.actual, expected,
                   check.intruding || similar ? Mention::Gained : Mention::Printed);
    add_difference(clues, expected, check.actual, Mention::Missing);
    add_names(clues, expected, Mention::Nearby);
  }
}

void add_diagnostic(Clues &clues) {
  static const RE2 path(R"(\S*[/\\]\S*)");
  static const RE2 quoted(R"((?:^|\W)['`‘]([^'`’]{3,200})['’])");
  static const RE2 assertion(R"re(&&\s*"([^"]+)")re");
  static const RE2 option(R"(['`]--?(\w+(?:-\w+)+)[='])");
  static const RE2 warning(R"(\[(?:-Werror=|(?:-Werror, ?)?-W)([\w+-]+)=?\])");
  static const RE2 unknown_name(
      R"((?i)no (?:member|type|template) named|undeclared|not (?:been )?declared|not a member of)"
      R"(|undefined (?:symbol|reference)|unresolved external|unknown type name|identifier not found)"
      R"(|does not name a type)");
  const Failure &failure = clues.failure;
  clues.name_is_unknown =
      is_build_error(failure) && RE2::PartialMatch(failure.key_line, unknown_name);
  RE2::PartialMatch(failure.key_line, warning, &clues.warning);
  if (failure.kind == FailureKind::Link)
    for (const std::string &symbol : failure.symbols)
      add_name(clues, last_name(symbol), Mention::Named);
  if (std::string message; RE2::PartialMatch(failure.key_line, assertion, &message))
    add_phrase(clues, message);

  std::string line = failure.key_line;
  RE2::GlobalReplace(&line, path, " ");
  // A compiler quotes the subject of its error first, and then mere context such as the class.
  if (std::string subject; failure.test.empty() && failure.kind != FailureKind::Crash &&
                           RE2::PartialMatch(line, quoted, &subject))
    add_name(clues, last_name(subject), Mention::Named);
  // An option's words are plain, and only the whole of it is telling.
  if (std::string name; RE2::PartialMatch(line, option, &name))
    add_phrase(clues, name);
  if (failure.checks.empty() && !has(line, failure.test.empty() ? "FAILED:" : failure.test))
    add_names(clues, line, is_build_error(failure) ? Mention::Nearby : Mention::Printed);
}

void add_asserted(Clues &clues) {
  static const RE2 call(R"((\w+)\()");
  re2::StringPiece claim = parsing::after(clues.failure.key_line, "ssertion ");
  for (std::string name; RE2::FindAndConsume(&claim, call, &name);)
    add_once(clues.asserted, name);
}

void add_output(Clues &clues) {
  constexpr size_t shortest_echo = 25;
  static const RE2 gutter(R"(^\s*(?:\d+ \|)?\s*(.*?)\s*$)", RE2::Latin1);
  for (const std::string_view line : output_lines(clues.failure)) {
    if (std::string echo; is_build_error(clues.failure) && RE2::FullMatch(line, gutter, &echo) &&
                          echo.size() >= shortest_echo && !echo.starts_with("#include"))
      clues.echoes.push_back(std::move(echo));
    clues.output.append(parsing::squeeze(line)).append(" ");
    if (clues.failure.checks.empty())
      add_names(clues, without_folders(line),
                is_build_error(clues.failure) ? Mention::Nearby : Mention::Printed);
    else if (!parsing::contains_any(line, {": error: ", ": note: "}) &&
             !has(line, clues.failure.checks.front().directive + ":"))
      for_each_name(without_folders(line), [&](std::string_view name) {
        if (is_distinctive(name))
          add_name(clues, name, Mention::Printed);
      });
  }
  clues.files = files_in_output(clues.failure);
  clues.words = words_of_failure(clues);
}

/// Lit keeps the temporary files of "a/b.c" as "a/Output/b.c.tmp", and a tool that crashes lists
/// its input.
std::string test_in_excerpt(const Failure &failure) {
  static const RE2 temporary(R"(\btest/((?:[\w.+-]+/)*)Output/([\w.+-]+?)\.(?:tmp|script))",
                             RE2::Latin1);
  static const RE2 input(R"((?:FAIL: |Program arguments: ).*\btest/((?:[\w.+-]+/)+[\w.+-]+\.\w+))",
                         RE2::Latin1);
  std::string text = failure.key_line + "\n" + failure.excerpt;
  std::ranges::replace(text, '\\', '/');
  std::string folder;
  std::string name;
  if (RE2::PartialMatch(text, temporary, &folder, &name) || RE2::PartialMatch(text, input, &name))
    return normalize_path(folder + name);
  return "";
}

/// An excerpt may lack the test's name. FileCheck's test is then its check file.
std::string test_of(const Failure &failure) {
  if (!failure.test.empty())
    return test_path(failure);
  const std::string path = "/" + normalize_path(failure.file);
  const size_t folder = path.rfind("/test/");
  if (folder == std::string::npos ||
      (failure.kind != FailureKind::FileCheck && failure.kind != FailureKind::Verify))
    return failure.target.empty() ? test_in_excerpt(failure) : "";
  return std::string(parsing::after(path.substr(folder), "/test/"));
}

std::string unit_case_of(const Failure &failure) {
  static const RE2 name(R"((\w+)(?:/\d+)?\.(\w+))");
  const std::optional<UnitTest> test = locate_unit_test(failure);
  std::string suite;
  std::string own;
  return test && RE2::PartialMatch(test->filter, name, &suite, &own) ? "(" + suite + "," + own + ")"
                                                                     : "";
}

bool names_folder(std::string_view text, const std::string &folder) {
  for (size_t at = text.find(folder); at != std::string_view::npos;
       at = text.find(folder, at + 1)) {
    const std::string_view rest = text.substr(at + folder.size());
    if ((at == 0 || !is_name_char(text[at - 1])) &&
        (rest.starts_with('/') || rest.starts_with('\\')))
      return true;
  }
  return false;
}

/// The suite's project, or else every project whose folder the failure names.
std::vector<std::string> find_projects(const Clues &clues, const Layout &layout) {
  const std::string suite(test_suite(clues.failure));
  std::vector<std::string> named;
  for (const Project &project : layout.projects) {
    if (matches_any(project.suites, suite))
      return {project.name};
    if (names_folder(clues.text, project.name))
      named.push_back(project.name);
  }
  // Any project may use a header, or call the code that crashed.
  const Failure &failure = clues.failure;
  const bool tells_user =
      !clues.test.empty() || !failure.target.empty() ||
      (is_build_error(failure) &&
       (!is_header(clues.file) || std::ranges::any_of(clues.files, is_translation_unit)));
  return tells_user ? named : std::vector<std::string>();
}

/// The innermost, since a worker's own folders may be named after projects too.
std::string project_in_path(std::string_view path, const Layout &layout) {
  std::string found;
  for (const std::string_view folder : split(folder_of(path), "/")) {
    if (folder == "include") // What follows names the header's library, not its checkout.
      break;
    if (std::ranges::find(layout.projects, folder, &Project::name) != layout.projects.end())
      found = folder;
  }
  return found;
}

std::vector<std::string> with_dependencies(std::vector<std::string> names, const Layout &layout) {
  for (size_t i = 0; i < names.size(); ++i)
    if (const auto project = std::ranges::find(layout.projects, names[i], &Project::name);
        project != layout.projects.end())
      for (const std::string &need : project->needs)
        add_once(names, need);
  return names;
}

/// Whatever a just-built compiler compiles depends on that compiler, and on its host's backend.
bool uses_fresh_toolchain(const Clues &clues, std::string_view context) {
  return is_later_stage(context, "") || is_later_stage(clues.text, "") ||
         is_compiler_crash(clues.failure);
}

std::optional<std::vector<std::string>> find_backends(const Clues &clues, const Layout &layout) {
  if (clues.test.empty() || clues.projects.size() != 1)
    return std::nullopt;
  const Project &project = *std::ranges::find(layout.projects, clues.projects[0], &Project::name);
  const std::string output = lowercase(clues.failure.key_line + clues.failure.summary);
  bool in_backend_folder = false;
  std::vector<std::string> backends;
  for (const std::string &backend : layout.backends) {
    const bool in_folder = names_folder(clues.test, backend);
    in_backend_folder = in_backend_folder || in_folder;
    if (in_folder || names_folder(clues.text, backend) ||
        contains(names_in(output), lowercase(backend)))
      backends.push_back(backend);
  }
  return in_backend_folder || !project.generates_code ? std::optional(backends) : std::nullopt;
}

} // namespace

Clues find_clues(const Failure &failure, std::string_view context, const Layout &layout) {
  Clues clues{.failure = failure,
              .file = normalize_path(failure.file),
              .test = test_of(failure),
              .text = failure.command + "\n" + failure.target + "\n" + failure.file + "\n" +
                      failure.excerpt,
              .unit_case = unit_case_of(failure)};
  clues.compiled = clues.test.empty() || is_unit_test_failure(failure);
  add_checks(clues);
  add_diagnostic(clues);
  add_asserted(clues);
  add_output(clues);

  clues.needs = clues.projects = find_projects(clues, layout);
  clues.file_project = project_in_path(clues.file, layout);
  clues.fresh_toolchain = uses_fresh_toolchain(clues, context);
  for (const std::string &backend : layout.backends)
    if (mentions(clues, backend) || names_folder(clues.text, backend))
      clues.named_backends.push_back(backend);
  // A pasted error with no builder and no command may come from any stage.
  if (clues.fresh_toolchain || (is_build_error(failure) && context.empty() &&
                                failure.command.empty() && failure.target.empty()))
    clues.needs.insert(clues.needs.end(), layout.toolchain.begin(), layout.toolchain.end());
  else
    clues.backends = find_backends(clues, layout);
  clues.needs = with_dependencies(std::move(clues.needs), layout);
  return clues;
}

bool is_compiler_crash(const Failure &failure) {
  return failure.kind == FailureKind::Crash && !failure.target.empty() &&
         !has(failure.key_line, "internal compiler error");
}

bool is_unit_test_failure(const Failure &failure) {
  return failure.kind == FailureKind::UnitTest || has(test_suite(failure), "Unit");
}

bool is_build_error(const Failure &failure) {
  return failure.test.empty() &&
         (failure.kind == FailureKind::Compile || failure.kind == FailureKind::Link ||
          failure.kind == FailureKind::TableGen || failure.kind == FailureKind::Configure);
}

std::string test_path(const Failure &failure) {
  return normalize_path(split(failure.test, " :: ").back());
}

std::string_view test_suite(const Failure &failure) { return split(failure.test, " :: ").front(); }

std::string key_of(std::string_view line) {
  static const RE2 keyed(R"(^[\s-]*(\w{4,}):\s+\S)");
  constexpr std::array<std::string_view, 4> severities = {"error", "warning", "note", "remark"};
  std::string key;
  return RE2::PartialMatch(line, keyed, &key) && !contains(severities, key) ? key : "";
}

std::string_view last_name(std::string_view symbol) {
  std::string_view last;
  int depth = 0;
  for (size_t at = 0, start = 0; at <= symbol.size(); ++at) {
    const char c = at < symbol.size() ? symbol[at] : '(';
    if (is_name_char(c))
      continue;
    if (depth == 0 && at > start)
      last = symbol.substr(start, at - start);
    if (c == '(' && depth == 0 && at > 0 && symbol[at - 1] != ':')
      break;
    depth += (c == '<' || c == '(' ? 1 : 0) - (c == '>' || c == ')' ? 1 : 0);
    start = at + 1;
  }
  return last;
}

bool same_function(std::string_view symbol, std::string_view function) {
  const std::vector<std::string_view> parts = split(function, "::");
  if (last_name(symbol) != parts.back())
    return false;
  const bool in_class = parts.size() > 1 && std::isupper(parts[parts.size() - 2].front()) != 0;
  return in_class ? has(symbol, parts[parts.size() - 2]) : is_compound(parts.back());
}

bool is_compound(std::string_view name) {
  for (size_t at = 1; at + 1 < name.size(); ++at)
    if (name[at] == '_' || (std::isupper(name[at]) != 0 &&
                            (std::islower(name[at - 1]) != 0 || std::islower(name[at + 1]) != 0)))
      return true;
  return false;
}

bool is_distinctive(std::string_view name) {
  constexpr size_t shortest = 9;
  return name.size() >= shortest && is_compound(name);
}

} // namespace culprit
