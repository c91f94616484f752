// corpus.h - Test data that lives beside the project, in ../shared/corpus.
#pragma once
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace culprit {

inline std::filesystem::path corpus_path(std::string_view relative = "") {
  return std::filesystem::path(CULPRIT_SOURCE_DIR) / "../shared/corpus" / relative;
}

inline std::string read_corpus(std::string_view relative) {
  std::ifstream file(corpus_path(relative), std::ios::binary);
  EXPECT_TRUE(file) << "cannot read " << corpus_path(relative);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

/// Fixture for tests that need the corpus: skipped without it, except that CI requires it.
class CorpusTest : public testing::Test {
protected:
  void SetUp() override {
    if (std::filesystem::is_directory(corpus_path()))
      return;
    const char *ci = std::getenv("CI");
    if (ci && std::string_view(ci) == "true")
      FAIL() << corpus_path() << " is required when CI=true";
    GTEST_SKIP() << corpus_path() << " is absent";
  }
};

} // namespace culprit
