// pages.h - Frees a large text piece by piece, as it is turned into something else.
#pragma once
#include <sys/mman.h>
#include <unistd.h>

#include <memory>
#include <string_view>

namespace culprit {

/// Gives the whole pages within `text` back to the kernel. They stay valid, and read as zeros.
inline void give_back_pages(std::string_view text) {
  static const size_t page = sysconf(_SC_PAGESIZE);
  void *start = const_cast<char *>(text.data());
  size_t size = text.size();
  if (std::align(page, page, start, size))
    madvise(start, size - size % page, MADV_DONTNEED);
}

} // namespace culprit
