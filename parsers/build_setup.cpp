#include "parsers/build_setup.h"

#include "parsers/layout/worker_header.h"
#include "parsers/text/margin.h"

namespace culprit {
namespace {

using namespace parsing;

constexpr size_t most_configures = 32;
constexpr size_t longest_command = 32 << 10;

bool is_program(Text word, Texts names) {
  consume_suffix(word, ".exe");
  return is_any(base_name(word), names);
}

/// The arguments of a command that makes CMake configure, rather than build or run a script.
std::optional<Words> configure_arguments(const Words &command) {
  Words arguments;
  auto word = command.begin();
  for (; word != command.end() && !is_program(*word, {"cmake", "cmake3"}); ++word) {
    Text value = *word;
    if (consume(value, "CC="))
      arguments.push_back("-DCMAKE_C_COMPILER=" + std::string(value));
    else if (consume(value, "CXX="))
      arguments.push_back("-DCMAKE_CXX_COMPILER=" + std::string(value));
    else if (!is_assignment(value) && !is_program(value, {"env", "nice", "time", "xcrun"}))
      return std::nullopt;
  }
  if (word != command.end())
    ++word;
  if (word == command.end() || std::any_of(word, command.end(), [](Text argument) {
        return is_any(argument, {"--build", "--install", "--version", "--help", "-E"}) ||
               argument.starts_with("-P");
      }))
    return std::nullopt;
  arguments.insert(arguments.end(), word, command.end());
  return arguments;
}

/// What follows the mark of `set -x`, of a prompt, or of llvm-zorg's Python scripts.
Text echoed_command(Text text) {
  const bool marked = !consume_while(text, [](char c) { return c == '+'; }).empty() ||
                      consume(text, "$") || consume(text, "Running:");
  return marked && text.starts_with(' ') ? text : Text();
}

} // namespace

BuildSetupReader::BuildSetupReader()
    : lines_({}, [this](const RawLine &line) {
        read(line);
        return !in_environment_;
      }) {}

void BuildSetupReader::add(const std::vector<Words> &commands, std::string folder,
                           std::int64_t line) {
  for (const Words &command : commands) {
    if (command.size() == 2 && command[0] == "cd")
      folder =
          folder.empty() || command[1].starts_with('/') ? command[1] : folder + "/" + command[1];
    std::optional<Words> arguments = configure_arguments(command);
    if (arguments && setup_.configures.size() < most_configures)
      setup_.configures.push_back(
          {.arguments = std::move(*arguments), .folder = folder, .log_line = line});
  }
}

void BuildSetupReader::read_argv(Text argv, std::int64_t line) {
  const std::optional<Words> words = python_strings(argv);
  if (!words)
    return;
  // The header's first line is the same command, less exactly quoted.
  std::erase_if(setup_.configures,
                [](const Configure &configure) { return configure.log_line == 1; });
  const bool through_shell =
      !argv.starts_with('[') || (words->size() == 3 && is_any((*words)[1], {"-c", "/c"}));
  const std::vector<Words> commands =
      through_shell ? shell_commands(words->back()) : std::vector<Words>{*words};
  setup_.command = commands.empty() ? Words() : commands.back();
  add(commands, setup_.folder, line);
}

void BuildSetupReader::read(const RawLine &line) {
  Text text = trim(strip_margin(line.text));
  if (text.starts_with("using PTY: "))
    in_header_ = in_environment_ = false;
  if (in_environment_) // A value may span lines and look like anything.
    return;
  if (text.starts_with("********************"))
    in_test_ = contains(text, " TEST '");
  const bool names_folder = text.starts_with("in dir ") && contains(text, " (timeout ");
  in_header_ |= !in_test_ && (names_folder || text.starts_with("argv: "));
  if (in_test_ || text.size() > longest_command)
    return;

  if (text == "environment:") {
    in_environment_ = in_header_;
  } else if (names_folder) {
    setup_.folder = before(after(text, "in dir "), " (timeout ");
    if (setup_.configures.size() == 1 && setup_.configures[0].log_line == 1)
      setup_.configures[0].folder = setup_.folder;
  } else if (consume(text, "argv: ")) {
    read_argv(text, line.number);
  } else if (consume(text, "-- Build files have been written to: ")) {
    // Later ones are those of sub-builds, such as the runtimes.
    if (!setup_.configures.empty() && setup_.configures.back().written_to.empty())
      setup_.configures.back().written_to = text;
  } else if (const Text echoed = echoed_command(text); contains(echoed, "cmake")) {
    add(shell_commands(echoed), "", line.number);
  } else if (line.number == 1 && contains(text, "cmake")) {
    add(shell_commands(text), "", line.number);
  }
}

BuildSetup BuildSetupReader::finish() {
  lines_.finish();
  return std::move(setup_);
}

BuildSetup read_build_setup(std::string_view log) {
  BuildSetupReader reader;
  reader.feed(log);
  return reader.finish();
}

} // namespace culprit
