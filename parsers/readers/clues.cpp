#include "parsers/readers/clues.h"

#include <array>
#include <cstring>
#include <vector>

namespace culprit::parsing {
namespace {

/// Finds many literals in one pass, by hashing the four bytes at each position.
class LiteralSet {
public:
  /// Each literal is at least four bytes long.
  void add(Clues clues, Texts literals) {
    for (const Text literal : literals) {
      std::uint8_t &first = buckets_[hash(&literal.front())];
      entries_.push_back({literal, clues, first});
      first = static_cast<std::uint8_t>(entries_.size() - 1);
    }
  }

  Clues search(Text text) const {
    Clues found = 0;
    for (size_t at = 0; at + 4 <= text.size(); ++at)
      for (size_t i = buckets_[hash(&text[at])]; i != 0; i = entries_[i].next)
        if (text.substr(at).starts_with(entries_[i].literal))
          found |= entries_[i].clues;
    return found;
  }

private:
  static constexpr int hash_bits = 15;

  static size_t hash(const char *bytes) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return (word * 0x9E3779B1U) >> (32 - hash_bits);
  }

  struct Entry {
    Text literal;
    Clues clues = 0;
    std::uint8_t next = 0; ///< In the same bucket. Entry 0 ends the chain.
  };
  std::array<std::uint8_t, 1 << hash_bits> buckets_{};
  std::vector<Entry> entries_{1};
};

LiteralSet all_literals() {
  using namespace clue;
  LiteralSet set;
  set.add(Trouble,
          {"error:", "Error:", "ERROR:", "error ", "fatal:", "FATAL", "Exception:", "not found",
           "No such file", "Permission denied", "Unknown command line", "cannot ", "Cannot ",
           "failed", "Failed", "nable to ", "ould not ", "is not recognized as"});
  set.add(Located, {": error", ": fatal error", ": warning", ": note", ": remark", ": Error",
                    ": Fatal ", ": runtime error", ": Failure", ": FAILURE"});
  set.add(RunLine, {"RUN: at line ", "# COMPILED WITH", "# EXECUTED AS"});
  set.add(Status, {"failed with exit status: ", "Exit Code: ", "exit: ", "Reached timeout of "});
  set.add(NoCheck,
          {"FileCheck error: ", "no check strings found", "Could not open check file",
           "Could not open input file", "supplied check prefix", "supplied comment prefix"});
  set.add(Verify, {"expected but not seen", "seen but not expected", "no expected directives"});
  set.add(Assertion, {"Assertion ", "assertion \"", "UNREACHABLE executed",
                      "Bad machine code: ", "CHECK failed: ", "fatal internal error: "});
  set.add(Crash, {"PLEASE submit a bug report",
                  "Stack dump",
                  "# Machine code for function ",
                  "LLVM ERROR: ",
                  "error in backend: ",
                  "Segmentation fault",
                  "Aborted",
                  "Abort trap",
                  "Illegal instruction",
                  "Bus error",
                  "Trace/breakpoint trap",
                  "Trace/BPT trap",
                  "Floating point exception",
                  "Exception Code: ",
                  "internal compiler error",
                  "Internal compiler error",
                  "frontend command failed",
                  "terminate called",
                  "terminating due to",
                  "PrintStackTrace",
                  "Running pass ",
                  "Program arguments: "});
  set.add(Sanitizer,
          {"Sanitizer:", "Sanitizer requires", "runtime error: ", "irect leak of ",
           "Shadow bytes around", "Shadow byte legend", "freed by thread ", "allocated by thread ",
           "Uninitialized value was ", "Previous write of size", "Previous read of size"});
  set.add(UnitTest, {": Failure", ": FAILURE", "[  FAILED  ]", "[ RUN      ]", "FAIL: test",
                     "ERROR: test", "FAIL: LLDB (", "--gtest_filter=", "unknown file: error",
                     "FAILED (failures=", "FAILED (errors=", "AssertionError"});
  set.add(Link,
          {"undefined reference to", "ndefined symbol", "undefined hidden symbol",
           "undefined protected symbol", "duplicate symbol", "multiple definition of", "error LNK",
           "first referenced", "linker command failed", "ld returned ", "ld: ", "lld: error",
           "link: error", "mold: ", "bfd: ", "gold: ", "relocation truncated", "referenced from:"});
  set.add(CMake, {"CMake Error"});
  set.add(Docs, {".rst:", ".md:", "treated as error", "Sphinx error", "Extension error",
                 "Configuration error:", "build succeeded, ", "build finished with problems"});
  set.add(Recipe, {": *** ", "error MSB8066"});
  set.add(Disk, {"No space left on device", "no space left on device", "Disk quota exceeded",
                 "not enough space on the disk", "No space on device"});
  set.add(Memory, {"Killed", "terminated with signal 9", "out of memory", "Out of memory",
                   "memory exhausted", "Cannot allocate memory", "out of heap space",
                   "std::bad_alloc", "paging file is too small"});
  set.add(Network, {"Could not resolve host", "RPC failed", "early EOF", "unable to access 'http",
                    "Connection timed out", "Connection reset by peer", "Failed to connect to ",
                    "failure in name resolution", "Network is unreachable", "No route to host",
                    "remote end hung up", "Could not read from remote", "ssh: connect to host",
                    "Couldn't resolve host", "unexpected disconnect while"});
  set.add(Checkout, {".lock': File exists", "fatal: reference is not a tree",
                     "fatal: Could not parse object", "fatal: bad object", "index file corrupt",
                     "fatal: not a git repository", "fatal: unable to read tree"});
  set.add(Machine, {"Input/output error", "Read-only file system", "Stale file handle",
                    "Too many open files", "fork: Resource temporarily", "fork: retry: "});
  return set;
}
} // namespace

Clues find_clues(Text text) {
  static const LiteralSet literals = all_literals();
  return literals.search(text);
}

} // namespace culprit::parsing
