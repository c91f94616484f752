#include "server/cli/parse_command.h"

#include <CLI/CLI.hpp>

int main(int argc, char **argv) {
  CLI::App app("Triages failures on a Buildbot.", "culprit");
  std::vector<std::string> files;
  bool json = false;
  CLI::App *parse = app.add_subcommand("parse", "List the failures in logs");
  parse->add_flag("--json", json);
  parse->add_option("FILE", files)->required();
  CLI11_PARSE(app, argc, argv);
  return culprit::run_parse(files, json, {});
}
