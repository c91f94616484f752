#include "server/cli/logging.h"

#include "server/cli/terminal.h"
#include "storage/records/json.h"
#include "storage/records/text.h"

#include <fmt/chrono.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

namespace culprit {
namespace {

using Format = std::string (*)(Time time, std::string_view level, std::string_view message);

std::string as_text(Time time, std::string_view level, std::string_view message) {
  std::string line = printable(message);
  std::ranges::replace(line, '\n', ' ');
  return fmt::format("{:%F %T} {}: {}\n", fmt::localtime(time), level, line);
}

std::string as_json(Time time, std::string_view level, std::string_view message) {
  // As ASCII, since the log is read on terminals too.
  return fmt::format(R"({{"time":"{}","level":"{}","message":{}}})"
                     "\n",
                     iso_time(time), level,
                     Json(message).dump(-1, ' ', true, Json::error_handler_t::replace));
}

class Formatter : public spdlog::formatter {
public:
  explicit Formatter(Format format) : format_(format) {}

  void format(const spdlog::details::log_msg &entry, spdlog::memory_buf_t &out) override {
    const auto level = spdlog::level::to_string_view(entry.level);
    out.append(format_(std::chrono::system_clock::to_time_t(entry.time),
                       {level.data(), level.size()}, {entry.payload.data(), entry.payload.size()}));
  }

  std::unique_ptr<formatter> clone() const override { return std::make_unique<Formatter>(format_); }

private:
  Format format_;
};

void log_as(Format format) {
  auto logger = std::make_shared<spdlog::logger>("culprit",
                                                 std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_formatter(std::make_unique<Formatter>(format));
  spdlog::set_default_logger(std::move(logger));
}

} // namespace

void log_for_people() { log_as(as_text); }

void log_for_service() { log_as(isatty(STDERR_FILENO) != 0 ? as_text : as_json); }

} // namespace culprit
