// build_lines.h - The lines that build tools print around their commands' output.
//
// Every function takes a line without its margin and its surrounding blanks.
#pragma once
#include "parsers/text/strings.h"

namespace culprit::parsing {

/// Ninja's "[3/9]" and "1.5 [6/2/3]", or make's "[ 31%]".
struct Progress {
  bool ninja = false;
  bool last = false; ///< Nothing is left to build.
  Text rest;
};
std::optional<Progress> parse_progress(Text text);

/// "samu: job failed: c++ -o a.o a.cpp", of the Ninja that Alpine ships. Returns the command.
std::optional<Text> parse_failed_job(Text text);

/// Ninja's "FAILED: [code=1] a.o b.o", or a failed job. Returns the first output.
std::optional<Text> parse_failed_edge(Text text);

/// "make[2]: *** [build.make:91: a.o] Error 1", or MSBuild's failed custom build. Returns the
/// target.
std::optional<Text> parse_failed_recipe(Text text);

/// The project in the "[C:\b\llc.vcxproj]" that ends MSBuild's messages, or nothing.
Text msbuild_project(Text text);

} // namespace culprit::parsing
