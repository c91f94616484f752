// Any bytes parse, keep the parser's promises, and parse alike however they are chunked.
#include "tests/parsers/invariants.h"

#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, size_t size) {
  using namespace culprit;
  static const Rule rule("board", R"((?P<file>\S+)#(?P<line>\d+) (?P<cause>.*) is down)", "infra");
  const std::string_view bytes(reinterpret_cast<const char *>(data), size);

  // The size picks the options, so that every input is a plain log that `culprit parse` can show.
  ParseOptions options{.step_failed = size % 2 == 1};
  if (size % 3 == 1)
    options.rules = {rule};
  if (size % 5 == 1)
    options.limits = {.log_bytes = 3000,
                      .line_bytes = 200,
                      .output_bytes = 1500,
                      .failures = 3,
                      .result_bytes = 2000,
                      .checks = 2};

  const ParsedLog log = parse_log(bytes, options);
  if (const char *promise = broken_promise(log, options))
    throw std::logic_error(promise);
  if (parse_in_chunks(bytes, 1 + size % 97, options) != log)
    throw std::logic_error("chunking changes the result");
  return 0;
}
