// build_setup.h - How was the build that wrote this log configured?
//
// Buildbot's API has no configuration. CMake's options are only in the header that the worker
// writes before a step's output, or where a script echoes its commands. Nothing is read from the
// header's list of the environment, nor from the output of a test.
#pragma once
#include "parsers/text/command_words.h"
#include "parsers/text/line_reader.h"

namespace culprit {

/// One run of CMake that configures a build folder. All of it is spelled as on the worker.
struct Configure {
  parsing::Words arguments; ///< CC and CXX, where the command sets them, are turned into options.
  std::string folder;       ///< Where it ran; empty if a script ran it.
  std::string written_to;   ///< The build folder, if CMake got as far as to name it.
  std::int64_t log_line = 0;
};

struct BuildSetup {
  std::vector<Configure> configures; ///< In the order of the log.
  parsing::Words command;            ///< The step's own.
  std::string folder;                ///< Where that ran.
};

class BuildSetupReader {
public:
  BuildSetupReader();
  BuildSetupReader(const BuildSetupReader &) = delete;
  BuildSetupReader &operator=(const BuildSetupReader &) = delete;

  void feed(std::string_view bytes) { lines_.feed(bytes); }
  BuildSetup finish();

private:
  void read(const parsing::RawLine &line);
  void read_argv(parsing::Text argv, std::int64_t line);
  void add(const std::vector<parsing::Words> &commands, std::string folder, std::int64_t line);

  parsing::LineReader lines_;
  BuildSetup setup_;
  bool in_header_ = false, in_environment_ = false, in_test_ = false;
};

BuildSetup read_build_setup(std::string_view log);

} // namespace culprit
