#include "server/git/scopes.h"
#include "server/git/source_text.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace culprit {
namespace {

/// The scope around the line that holds "HERE".
std::string scope_of_marker(const std::string &source) {
  const auto line = std::count(
      source.begin(), source.begin() + std::ssize(source.substr(0, source.find("HERE"))), '\n');
  const auto names =
      enclosing_names(mask_source(source, Syntax::CLike).bare, {static_cast<int>(line) + 1});
  return names.empty() ? "" : names.front();
}

TEST(Scopes, FindTheFunctionAroundALine) {
  const std::pair<const char *, const char *> cases[] = {
      {"void A::f() {\n}\nbool A::g(int HERE,\n          int y) const {\n}\n", "A::g"},
      {"std::pair<int, int>\nA::g(int x) {\n  if (x) {\n    HERE;\n  }\n}\n", "A::g"},
      {"void f() {\n}\nint HERE = 1;\nvoid g() {\n}\n", ""},
      {"namespace n {\ntemplate <> struct T<U> {\n  static void m(IO &Y) {\n    HERE;\n  "
       "}\n};\n}\n",
       "n::T::m"},
      {"class LLVM_ABI C final : public B<int> {\npublic:\n  int HERE;\n};\n", "C"},
      {"class C {\npublic:\n  bool f(int x,\n         int HERE = 0) const override;\n};\n", "C::f"},
      {"C::C(int x) : a{x}, b(2) {\n  HERE;\n}\n", "C::C"},
      {"void f(Opts o = {}) {\n  auto l = [] {\n    HERE;\n  };\n}\n", "f"},
      {"bool operator<(A a, A b) {\n  HERE;\n}\n", "operator<"},
      {"INITIALIZE_PASS(P, \"p\", false)\n\nbool P::run() {\n  HERE;\n}\n", "P::run"},
      {"void f() {\n  s = \"}\"; c = '}'; // }\n  r = R\"x(\n}\n)x\";\n  HERE;\n}\n", "f"},
      {"#define M(x) \\\n  { x\nvoid f() {\n  HERE;\n}\n", "f"},
      {"void f() {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n  }\n}\nvoid g() {\n  HERE;\n}\n",
       "g"},
      {"namespace {\nextern \"C\" {\nint f() {\n  HERE;\n}\n}\n}\n", "f"},
      {"INITIALIZE_PASS_BEGIN(P, \"p\")\nINITIALIZE_PASS_END(P,\n  HERE)\n\nbool P::run() {\n}\n",
       ""},
      {"JIT::JIT(int x)\n    : Engine(x) {\n  HERE;\n}\n", "JIT::JIT"},
      {"struct EVT {\n  EVT(int x) : V(x) { HERE; }\n};\n", "EVT::EVT"},
      {"struct EVT {\n  EVT() { HERE; }\n};\n", "EVT::EVT"},
      {"struct A {\n  static void *ID() const { HERE; }\n};\n", "A::ID"},
      {"LLVM_DEPRECATED(\"a\", \"b\") inline decltype(x) *f() {\n  HERE;\n}\n", "f"},
      {"TEST_F(MIRTest, Parses) {\n  HERE;\n}\n", "MIRTest.Parses"},
      {"struct A {\n  static_assert(HERE);\n};\n", "A"},
      {"template <class T, int N = (1 > 0)>\nauto Set<T, N>::find(T x) const\n    -> iterator {\n  "
       "HERE;\n}\n",
       "Set::find"},
      {"yaml::Info::Info(const llvm::Info &I,\n  int R)\n  : A(I.a()),\n    B(HERE) {\n}\n",
       "yaml::Info::Info"},
      {"class [[nodiscard]] APInt {\n  [[deprecated(\"a\")]]\n  int f() { HERE; }\n};\n",
       "APInt::f"},
      {"decltype(auto) operator<<(A a, B b) {\n  HERE;\n}\n", "operator<<"},
      {"static int table[] = {\n  HERE,\n};\n", ""},
      {"void f() {\r\n  n = 1'000;\r\n  HERE;\r\n}\r\n", "f"},
  };
  for (const auto &[source, scope] : cases)
    EXPECT_EQ(scope_of_marker(source), scope) << source;
}

RC_GTEST_PROP(Scopes, StayInsideAnyText, ()) {
  const auto pieces = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
      "{", "}", "(", ")", "<", ">", ";", ":", "\n", "\"", "'", "\\", "/*", "*/", "//", "#", "R\"(",
      "f", " class ", " namespace ", "operator"));
  std::string text;
  for (const std::string &piece : pieces)
    text += piece;
  const SourceText masked = mask_source(text, Syntax::CLike);
  const auto lines = std::ranges::count(text, '\n');
  RC_ASSERT(masked.bare.size() == text.size());
  RC_ASSERT(std::ranges::count(masked.code, '\n') == lines);
  const int line = *rc::gen::inRange(1, static_cast<int>(lines) + 2);
  RC_ASSERT(enclosing_names(masked.bare, {line}).size() <= 1U);
  RC_ASSERT(enclosing_names(masked.bare, {static_cast<int>(lines) + 2}).empty());
}

} // namespace
} // namespace culprit
