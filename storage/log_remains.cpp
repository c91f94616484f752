#include "storage/log_remains.h"

#include "storage/records/json.h"

#include <zstd.h>

namespace culprit {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Configure, arguments, folder, written_to, log_line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildSetup, configures, command, folder)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LogRemains, setup, setup_at_start, passed, not_run)

namespace {

size_t checked(size_t result) {
  if (ZSTD_isError(result) != 0)
    throw std::runtime_error(std::string("the remains of a log: ") + ZSTD_getErrorName(result));
  return result;
}

} // namespace

void save_remains(Db &db, Id step, const LogRemains &remains) {
  std::string plain;
  Json::to_cbor(remains, plain); // Unlike JSON, it keeps bytes that are not UTF-8.
  std::string data(ZSTD_compressBound(plain.size()), '\0');
  data.resize(checked(
      ZSTD_compress(data.data(), data.size(), plain.data(), plain.size(), ZSTD_CLEVEL_DEFAULT)));
  db.run("INSERT INTO log_remains VALUES (?, ?)", step, Blob{data});
}

std::optional<LogRemains> load_remains(Db &db, Id step) {
  const auto data =
      db.query("SELECT data FROM log_remains WHERE step = ?", step).value<std::string>();
  if (!data)
    return std::nullopt;
  std::string plain(checked(ZSTD_getFrameContentSize(data->data(), data->size())), '\0');
  checked(ZSTD_decompress(plain.data(), plain.size(), data->data(), data->size()));
  return Json::from_cbor(plain).get<LogRemains>();
}

} // namespace culprit
