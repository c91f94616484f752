# Script: writes OUTPUT, a source file in which culprit::NAME() returns the bytes of INPUT.

file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
file(WRITE ${OUTPUT} "#include <string_view>
namespace culprit {
std::string_view ${NAME}() {
  static const char bytes[] = \"${bytes}\";
  return {bytes, sizeof bytes - 1};
}
}
")
