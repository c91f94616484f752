#include "server/cli/parse_command.h"

#include "server/cli/log_input.h"
#include "server/cli/print_failure.h"
#include "storage/records/failure_json.h"

#include <iostream>

namespace culprit {
namespace {
void print_for_people(const ParsedLog &log) {
  if (log.report)
    std::cout << describe(*log.report) << '\n';
  for (const Failure &failure : log.failures)
    std::cout << describe(failure) << '\n';
  for (const std::string &test : log.flaky_passes)
    std::cout << "passed on a retry: " << printable(test) << '\n';
  const size_t count = log.failures.size();
  std::cout << (count ? std::to_string(count) : "No") << (count == 1 ? " failure" : " failures")
            << " found.\n";
  if (log.truncated)
    std::cout << "note: the input is damaged or passed a limit, so this may not be all\n";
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
      std::cerr << "error: " << printable(error.what()) << '\n';
      status = 1;
    }
  }
  return status;
}

} // namespace culprit
