// Any bytes decode to UTF-8, and give a test the same standing however they are chunked.
#include "parsers/test_roster.h"
#include "tests/parsers/invariants.h"

#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, size_t size) {
  using namespace culprit;
  const std::string_view bytes(reinterpret_cast<const char *>(data), size);
  if (const std::string text = decode_text(bytes); valid_utf8(text) != text)
    throw std::logic_error("decoded text is not UTF-8");

  TestRoster whole, chunked;
  whole.feed(bytes);
  feed_in_chunks(chunked, bytes, 1 + size % 13);
  const std::string first_name(bytes.substr(std::min<size_t>(size, 6), bytes.find(" (") - 6));
  for (const std::string &test : {first_name, std::string("LLVM :: a.ll")})
    if (whole.standing(test) != chunked.standing(test))
      throw std::logic_error("chunking changes a standing");
  return 0;
}
