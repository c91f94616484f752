#include "parsers/log_parser.h"

#include "parsers/layout/segmenter.h"

namespace culprit {

struct LogParser::State {
  explicit State(ParseOptions given) : options(std::move(given)) {}

  ParseOptions options;
  parsing::Segmenter segmenter{options};
  parsing::LineReader reader{options.limits,
                             [this](const parsing::RawLine &line) { return segmenter.read(line); }};
};

LogParser::LogParser(const ParseOptions &options) : state_(std::make_unique<State>(options)) {}

LogParser::~LogParser() = default;

void LogParser::feed(std::string_view bytes) { state_->reader.feed(bytes); }

bool LogParser::full() const { return state_->reader.full(); }

ParsedLog LogParser::finish() {
  state_->reader.finish();
  ParsedLog log = state_->segmenter.finish();
  log.truncated |= state_->reader.truncated();
  return log;
}

ParsedLog parse_log(std::string_view bytes, const ParseOptions &options) {
  LogParser parser(options);
  parser.feed(bytes);
  return parser.finish();
}

} // namespace culprit
