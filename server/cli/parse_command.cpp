#include "server/cli/parse_command.h"

#include "server/cli/log_input.h"
#include "server/cli/print_failure.h"
#include "storage/records/failure_json.h"

#include <iostream>

namespace culprit {
namespace {
void print_for_people(const ParsedLog &log) {
  const Terminal terminal(stdout);
  if (log.report)
    std::cout << describe(*log.report, terminal) << '\n';
  for (const Failure &failure : log.failures)
    std::cout << describe(failure, terminal) << '\n';
  for (const std::string &test : log.flaky_passes)
    std::cout << terminal.warning(test + " passed only on a retry");
  const size_t count = log.failures.size();
  std::cout << (count ? std::to_string(count) : "No") << (count == 1 ? " failure" : " failures")
            << " found.\n";
  if (log.truncated)
    std::cout << terminal.warning("the input is damaged or passed a limit, so this may not be all");
}
} // namespace

int run_parse(const std::vector<std::string> &files, bool json, const ParseOptions &options) {
  int status = 0;
  for (const std::string &file : files) {
    try {
      ParsedLog log = parse_file(file, options);
      if (json) {
        write_json(std::cout, std::move(log));
        std::cout << '\n';
        continue;
      }
      if (files.size() > 1)
        std::cout << (&file == files.data() ? "" : "\n") << "==> " << printable(file) << " <==\n";
      print_for_people(log);
    } catch (const std::runtime_error &error) {
      std::cerr << Terminal(stderr).error(error.what());
      status = 1;
    }
  }
  return status;
}

} // namespace culprit
