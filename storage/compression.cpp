#include "storage/compression.h"

#include <zstd.h>

#include <memory>
#include <stdexcept>

namespace culprit {
namespace {

constexpr int level = 1; // Higher levels halve the speed to save a tenth of the space.

size_t checked(size_t result) {
  if (ZSTD_isError(result) != 0)
    throw std::runtime_error(std::string("stored log: ") + ZSTD_getErrorName(result));
  return result;
}

} // namespace

LogFrame compress(std::string_view text) {
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx *)> context(ZSTD_createCCtx(),
                                                                                 ZSTD_freeCCtx);
  checked(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level));
  checked(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1));
  std::string data(ZSTD_compressBound(text.size()), '\0');
  const size_t size =
      checked(ZSTD_compress2(context.get(), data.data(), data.size(), text.data(), text.size()));
  return {static_cast<std::int64_t>(text.size()), data.substr(0, size)};
}

void decompress(const LogFrame &frame, std::string &text) {
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx *)> context(ZSTD_createDCtx(),
                                                                                 ZSTD_freeDCtx);
  text.resize(frame.size);
  checked(ZSTD_decompressDCtx(context.get(), text.data(), text.size(), frame.data.data(),
                              frame.data.size()));
}

} // namespace culprit
