// layout.h - What triage is told about the watched repository. All of it comes from the config.
#pragma once
#include "storage/records/basics.h"

#include <map>

namespace culprit {

/// Files, or some of the functions in them. Both lists hold globs, in which `*` also matches `/`.
struct AreaRule {
  std::vector<std::string> paths;
  std::vector<std::string> functions; ///< Empty for the whole file.
};

struct Area {
  std::string name, description;
  std::vector<AreaRule> rules;
};

/// A top-level folder.
struct Project {
  std::string name;
  std::vector<std::string> needs;  ///< Projects that its tests can be broken by, directly.
  std::vector<std::string> suites; ///< Its lit suites; globs.
  bool generates_code = true;      ///< False if its tests never run a target's backend.
  /// A path that tells a repository of this project alone, where its folder is the top.
  std::string marker;
};

/// Folders of one project's sources, and the tests that are written to exercise them.
struct Subsystem {
  std::string name;
  std::vector<std::string> folders;
  std::vector<std::string> tests; ///< Globs of paths within the project's suite.
};

/// A folder of sources that only some commands run.
struct RunBy {
  std::string name;               ///< The folder.
  std::vector<std::string> marks; ///< A test that runs it has one of these in its commands.
};

struct Layout {
  std::vector<Area> areas;
  std::vector<Project> projects;
  std::vector<std::string> toolchain; ///< Projects that a second stage is compiled with.
  std::string backend_folder;         ///< Holds one folder per backend.
  std::vector<std::string> backends;
  std::vector<std::string> ignored_paths; ///< Globs of files that no builder uses.
  /// Folders that little outside them depends on. One that ends in "/*" stands for its subfolders.
  std::vector<std::string> components;
  std::vector<Subsystem> subsystems;
  std::vector<RunBy> run_by;
  std::vector<std::string> generators; ///< Globs of the sources of programs that write sources.
  /// Where a project may keep a test whose place neither the log nor its suite tells.
  std::vector<std::string> test_folders;
  /// By signal, factors that replace the fitted ones. Only cross-validation sets any.
  std::map<std::string, double, std::less<>> trial_factors;
};

} // namespace culprit
