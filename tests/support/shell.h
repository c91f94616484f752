// shell.h - Runs the git program, as a second opinion and to make unusual clones.
#pragma once
#include <gtest/gtest.h>

#include <cstdio>
#include <filesystem>

namespace culprit {

/// The output of `git ARGUMENTS` in `folder`. A failure fails the test.
inline std::string git(const std::filesystem::path &folder, const std::string &arguments) {
  const std::string command = "git -C '" + folder.string() + "' " + arguments + " 2>&1";
  FILE *pipe = popen(command.c_str(), "r"); // NOLINT(bugprone-command-processor)
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe))
    output += static_cast<char>(c);
  EXPECT_EQ(pclose(pipe), 0) << command << "\n" << output;
  return output;
}

} // namespace culprit
