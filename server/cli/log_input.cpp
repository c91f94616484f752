#include "server/cli/log_input.h"

#include "server/cli/progress.h"
#include "server/cli/terminal.h"

#include <archive.h>
#include <fmt/core.h>

#include <cstring>
#include <filesystem>
#include <stdexcept>

namespace culprit {
namespace {
constexpr size_t block_bytes = 64 << 10;

struct Free {
  void operator()(archive *input) const { archive_read_free(input); }
};

std::string reason(archive *input) {
  // libarchive's own errors carry EILSEQ, EINVAL or no number, and only its text explains them.
  const int number = archive_errno(input);
  if (number > 0 && number != EILSEQ && number != EINVAL)
    return std::strerror(number);
  const char *text = archive_error_string(input);
  return fmt::format("the compressed data is damaged ({})", text ? text : "no reason given");
}
} // namespace

ParsedLog parse_file(const std::string &path, const ParseOptions &options,
                     BuildSetupReader *setup) {
  const std::string name = path == "-" ? "standard input" : "'" + path + "'";
  const auto refuse = [&](const std::string &why) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", name, why));
  };
  if (std::error_code ignored; path.empty() || std::filesystem::is_directory(path, ignored))
    refuse(path.empty() ? "the name is empty" : "it is a folder");

  const std::unique_ptr<archive, Free> owner(archive_read_new());
  archive *input = owner.get();
  // Not every filter: some of the others start an outside program.
  for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_zstd,
                             archive_read_support_filter_xz, archive_read_support_filter_bzip2,
                             archive_read_support_format_zip_streamable,
                             archive_read_support_format_raw, archive_read_support_format_empty})
    support(input);
  if (archive_read_open_filename(input, path == "-" ? nullptr : path.c_str(), block_bytes) !=
      ARCHIVE_OK)
    refuse(reason(input));

  LogParser parser(options);
  // A person who is typing or pasting the log would have their line erased.
  std::optional<Progress> progress;
  if (path != "-" || !is_interactive(stdin))
    progress.emplace("reading " + name);
  const auto feed = [&](std::string_view bytes) {
    if (progress)
      progress->add_bytes(bytes.size());
    parser.feed(bytes);
    if (setup)
      setup->feed(bytes);
  };
  bool has_text = false;
  int status = ARCHIVE_EOF;
  archive_entry *entry = nullptr;
  while (status == ARCHIVE_EOF &&
         (status = archive_read_next_header(input, &entry)) != ARCHIVE_EOF &&
         status >= ARCHIVE_WARN) {
    if (has_text)
      feed("\n");
    const void *block = nullptr;
    size_t size = 0;
    la_int64_t offset = 0;
    while (!parser.full() &&
           (status = archive_read_data_block(input, &block, &size, &offset)) == ARCHIVE_OK) {
      feed({static_cast<const char *>(block), size});
      has_text |= size > 0;
    }
  }
  progress.reset();
  // A download that stopped half way is a cut log, and what it holds is still worth reading.
  if (status < ARCHIVE_OK && !has_text)
    refuse(reason(input));
  if (!has_text) // It would look like a log of a green build.
    fmt::print(stderr, "{}", Terminal(stderr).warning(name + " is empty"));
  ParsedLog log = parser.finish();
  log.truncated |= status != ARCHIVE_EOF;
  return log;
}

} // namespace culprit
