#include "server/demo/temporary_folder.h"
#include "server/git/repository.h"
#include "server/git/repository_writer.h"
#include "tests/support/shell.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <random>
#include <ranges>

namespace culprit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Git : public testing::Test {
protected:
  std::string commit(const RepositoryWriter::Files &files) {
    return writer_.commit("Change", files, 1000);
  }

  static Changes read(const std::string &path, const std::string &sha) {
    const Repository repository(path);
    Changes changes = repository.changed_files(sha);
    repository.read_files(changes, [](const std::string &) { return true; });
    return changes;
  }

  FileChange change(const std::string &name, const std::string &before, const std::string &after) {
    commit({{name, before}});
    return read(path_, commit({{name, after}})).files.at(0);
  }

  std::string clone(const std::string &options) {
    git(path_, "config uploadpack.allowFilter true");
    git(folder_.path(), "clone -q " + options + " 'file://" + path_ + "' clone");
    return folder_.path() / "clone";
  }

  TemporaryFolder folder_;
  std::string path_ = folder_.path() / "origin.git";
  RepositoryWriter writer_{path_};
};

TEST_F(Git, ListsTheSameFilesAsTheGitProgram) {
  // "a" is a file at times and a folder at others, and sorts differently from "a.b" as each.
  const std::vector<std::string> paths = {"a", "a/x", "a/y/z", "a.b", "a-c/x", "b/a", "b/b/b", "z"};
  std::mt19937 random(1);
  std::set<std::string> present;
  for (int round = 0; round < 40; ++round) {
    RepositoryWriter::Files files;
    for (const std::string &path : paths) {
      const bool clashes = path == "a" ? present.contains("a/x") || present.contains("a/y/z")
                                       : path.starts_with("a/") && present.contains("a");
      if (clashes || random() % 2 == 0)
        continue;
      if (present.contains(path) && random() % 3 != 0) {
        files[path] = std::nullopt;
        present.erase(path);
      } else {
        files[path] = std::to_string(random());
        present.insert(path);
      }
    }
    const std::string sha = commit(files);
    std::string listed;
    for (const FileChange &file : read(path_, sha).files)
      listed += "AMD"[static_cast<int>(file.status)] + ("\t" + file.path + "\n");
    EXPECT_EQ(listed, git(path_, "diff-tree -r --root --no-commit-id --name-status " + sha));
  }
}

TEST_F(Git, NamesTheChangedFunctionWhereTheHunkHeaderNamesTheOneBefore) {
  const std::string first = "int A::first() {\n  return 1;\n}\n\n";
  const FileChange file = change("a.cpp", first + "int A::second(int x) {\n}\n",
                                 first + "int A::second(long x) {\n}\n");
  ASSERT_THAT(git(path_, "show -U0"), HasSubstr("@@ int A::first"));
  EXPECT_THAT(file.functions, ElementsAre("A::second"));
  ASSERT_EQ(file.lines.size(), 2U);
  EXPECT_EQ(file.lines[1].number, 5);
  EXPECT_EQ(file.lines[1].text, "int A::second(long x) {");
}

TEST_F(Git, ChangedLinesTurnTheOldFileIntoTheNew) {
  std::mt19937 random(1);
  std::vector<std::string> lines(2000, "same line");
  const auto text = [&] { return fmt::to_string(fmt::join(lines, "\n")) + "\n"; };
  for (int round = 0; round < 30; ++round) {
    std::vector<std::string> patched = lines;
    const std::string before = text();
    for (int edit = 0; edit <= round % 3; ++edit) {
      lines.erase(lines.begin() + static_cast<int>(random() % lines.size()));
      lines.insert(lines.begin() + static_cast<int>(random() % lines.size()),
                   std::to_string(random()));
    }
    const FileChange file = change("a.cpp", before, text());
    for (const DiffLine &line : std::views::reverse(file.lines))
      if (!line.added)
        patched.erase(patched.begin() + line.number - 1);
    for (const DiffLine &line : file.lines)
      if (line.added)
        patched.insert(patched.begin() + line.number - 1, line.text);
    EXPECT_TRUE(patched == lines) << round;
  }
}

TEST_F(Git, TellsNewNamesFromMovedOnesAndFromComments) {
  const FileChange file =
      change("a.cpp", "int oldName, member;\nint dropped;\n",
             "int oldName, member;\nf(oldName, newName, \"\\nmember\"); // inComment\n");
  EXPECT_FALSE(file.added_names.at("oldName").novel);
  EXPECT_TRUE(file.added_names.at("newName").novel);
  EXPECT_FALSE(file.added_names.at("newName").quoted);
  EXPECT_TRUE(file.added_names.at("member").novel && file.added_names.at("member").quoted);
  EXPECT_TRUE(file.removed_names.at("dropped").novel);
  EXPECT_FALSE(file.added_names.contains("inComment"));
}

TEST_F(Git, CallsOnlyCommentsAndLayoutCosmetic) {
  EXPECT_TRUE(change("a.cpp", "f(a, b);\n", "// Why.\nf(a,\n  b);\n").cosmetic);
  EXPECT_TRUE(change("a.py", "f()\n", "# Why.\nf()\n").cosmetic);
  EXPECT_FALSE(change("d.cpp", "f();\n", "/*\nf();\n*/\n").cosmetic);
  EXPECT_FALSE(change("b.cpp", "f();\ng();\n", "g();\nf();\n").cosmetic);
  EXPECT_FALSE(change("c.cpp", "f(\"a b\");\n", "f(\"a  b\");\n").cosmetic);
  EXPECT_FALSE(change("b.py", "if a:\n  f()\n  g()\n", "if a:\n  f()\ng()\n").cosmetic);
}

TEST_F(Git, AShallowCloneEndsWithoutAnError) {
  commit({{"a", "1"}});
  const std::string edge = commit({{"a", "2"}});
  const std::string tip = commit({{"a", "3"}});
  const Repository repository(clone("--depth 2"));
  EXPECT_EQ(repository.first_parent(tip), edge);
  EXPECT_EQ(repository.first_parent(edge), std::nullopt);
  EXPECT_FALSE(repository.is_root(edge));
  EXPECT_FALSE(repository.changed_files(edge).known);
}

TEST_F(Git, ABloblessCloneHasPathsAndNoLines) {
  commit({{"a.cpp", "int a;"}});
  const std::string sha = commit({{"a.cpp", "int b;"}});
  const FileChange file = read(clone("--bare --filter=blob:none"), sha).files.at(0);
  EXPECT_EQ(file.path, "a.cpp");
  EXPECT_TRUE(file.lines.empty());
  EXPECT_FALSE(file.cosmetic);
}

TEST_F(Git, OpensAnotherUsersRepository) {
  const std::string sha = commit({{"a", "1"}});
  if (chown(path_.c_str(), 12345, 12345) != 0)
    GTEST_SKIP() << "only root can give a folder away";
  EXPECT_EQ(Repository(path_).tip(), sha);
}

TEST_F(Git, OpensAWorktreeButNotAFolderInsideOne) {
  const std::string old = commit({{"folder/a", "1"}});
  commit({{"folder/a", "2"}});
  git(path_, "worktree add -q -b side ../side " + old);
  EXPECT_EQ(Repository(folder_.path() / "side").tip(), old);
  EXPECT_THAT([&] { Repository(folder_.path() / "side/folder").tip(); },
              ThrowsMessage<GitError>(HasSubstr("not a git repository")));
}

TEST_F(Git, FollowsTheBranchThatHeadNames) {
  EXPECT_EQ(Repository(path_).tip(), "");
  const std::string old = commit({{"a", "1"}});
  commit({{"a", "2"}});
  git(path_, "branch release/1 " + old);
  git(path_, "symbolic-ref HEAD refs/heads/release/1");
  EXPECT_EQ(Repository(path_).branch(), "release/1");
  EXPECT_EQ(Repository(path_).tip(), old);
  EXPECT_THAT([&] { Repository(path_).resolve("HEAD^{tree}"); },
              ThrowsMessage<GitError>(HasSubstr("names no commit")));
}

} // namespace
} // namespace culprit
