#include "server/demo/temporary_folder.h"
#include "server/git/repository_writer.h"
#include "server/git/revert_stack.h"
#include "tests/support/shell.h"

#include <gmock/gmock.h>

#include <random>

namespace culprit {
namespace {

using testing::ElementsAre;
namespace fs = std::filesystem;

/// Files of numbered lines, which commits overwrite.
class Edits {
public:
  using Lines = std::vector<std::pair<std::string, int>>;

  Edits() {
    RepositoryWriter::Files files;
    for (const char *name : {"a", "dir/b"}) {
      for (int line = 0; line < 12; ++line)
        files_[name].push_back(name + std::to_string(line));
      files[name] = text_of(name);
    }
    writer_.commit("Start", files, 1);
  }

  void edit(const Lines &lines) {
    RepositoryWriter::Files files;
    for (const auto &[name, number] : lines) {
      files_[name][number] += " edit" + std::to_string(line.size());
      files[name] = text_of(name);
    }
    commit(files);
  }
  void commit(const RepositoryWriter::Files &files) {
    line.push_back(writer_.commit("Edit", files, 2));
  }

  std::string text_of(const std::string &name) {
    std::string text;
    for (const std::string &each : files_[name])
      text += each + "\n";
    return text;
  }

  RevertStack find(const RevertLimits &limits = {}) const {
    Snapshots snapshots(path);
    ChangedPaths paths;
    return find_revert_stack(Repository(path), snapshots, line, paths, limits);
  }

  TemporaryFolder folder;
  std::string path = folder.path() / "repo.git";
  std::vector<std::string> line;

private:
  RepositoryWriter writer_{path};
  std::map<std::string, std::vector<std::string>> files_;
};

TEST(RevertStack, LeavesOutCommitsElsewhereInTheFileAndWritesNothing) {
  Edits edits;
  edits.edit({{"a", 1}});
  edits.edit({{"a", 9}});
  edits.edit({{"a", 1}, {"dir/b", 5}});
  edits.edit({{"dir/b", 10}});
  edits.edit({{"dir/b", 5}});
  const std::string objects = git(edits.path, "count-objects");
  EXPECT_THAT(edits.find().commits, ElementsAre(4, 2, 0));
  EXPECT_EQ(git(edits.path, "count-objects"), objects);
}

TEST(RevertStack, LeavesOutACommitTogetherWithItsRevert) {
  Edits edits;
  edits.edit({{"a", 1}});
  const std::string before = edits.text_of("a");
  edits.commit({{"a", "rewritten\n"}});
  edits.commit({{"a", before}});
  edits.edit({{"a", 1}});
  EXPECT_THAT(edits.find().commits, ElementsAre(3, 0));
}

TEST(RevertStack, IsFoundInABusyFileOnASmallBudget) {
  Edits edits;
  edits.edit({{"a", 1}});
  for (int i = 1; i <= 100; ++i)
    edits.edit({{"a", i % 40 == 0 ? 1 : 9}});
  EXPECT_THAT(edits.find({.steps = 60}).commits, ElementsAre(80, 40, 0));
}

TEST(RevertStack, AddedDeletedAndBinaryFiles) {
  using namespace std::string_literals;
  Edits edits;
  edits.commit({{"new", "1\n"}, {"a", std::nullopt}, {"binary", "\0\n1\n2\n3\n4\n"s}});
  EXPECT_THAT(edits.find().commits, ElementsAre(0));
  edits.commit({{"new", "2\n"}});
  edits.commit({{"a", "another\n"}});
  edits.commit({{"other", "1\n"}});
  edits.commit({{"binary", "\0\n1\n2\n3\n5\n"s}});
  EXPECT_THAT(edits.find().commits, ElementsAre(4, 2, 1, 0));
}

TEST(RevertStack, SeesARevertThatNoMessageAnnounces) {
  Edits edits;
  edits.commit({{"new", "1\n"}});
  edits.commit({{"new", std::nullopt}});
  EXPECT_EQ(edits.find().check, RevertCheck::Reverted);
}

TEST(RevertStack, NamesNoCommitPastALimit) {
  Edits edits;
  for (int i = 0; i < 4; ++i)
    edits.edit({{"a", 1}});
  EXPECT_EQ(edits.find({.stacked = 3}).commits.size(), 4U);
  for (const RevertLimits &limits :
       {RevertLimits{.stacked = 2}, {.later_commits = 2}, {.steps = 2}, {.merged_bytes = 10}}) {
    EXPECT_EQ(edits.find(limits).check, RevertCheck::Tangled);
    EXPECT_THAT(edits.find(limits).commits, ElementsAre());
  }
}

TEST(RevertStack, IsUncheckedWithoutABlobThatItNeeds) {
  Edits edits;
  edits.edit({{"a", 1}});
  edits.edit({{"a", 9}});
  const std::string blob = git(edits.path, "rev-parse HEAD:a").substr(0, 40);
  ASSERT_TRUE(fs::remove(fs::path(edits.path) / "objects" / blob.substr(0, 2) / blob.substr(2)));
  EXPECT_EQ(edits.find().check, RevertCheck::Unchecked);
  EXPECT_THAT(edits.find().commits, ElementsAre());
}

TEST(RevertStack, IsCleanAndSmallestByGitsOwnRevert) {
  constexpr size_t later = 4;
  std::mt19937 random(1);
  for (int round = 0; round < 8; ++round) {
    Edits edits;
    const auto any_line = [&] {
      return std::pair(random() % 2 == 0 ? "a" : "dir/b", static_cast<int>(random() % 12));
    };
    for (size_t i = 0; i <= later; ++i)
      edits.edit({any_line(), any_line()});
    git(edits.folder.path(), "clone -q repo.git work");
    const auto reverts_cleanly = [&](unsigned set) {
      std::string hashes;
      for (size_t i = later + 1; i-- > 0;)
        hashes += (set >> i & 1U) != 0 ? " " + edits.line[i] : "";
      const fs::path work = edits.folder.path() / "work";
      const std::string status = git(work, "revert -n" + hashes + " >/dev/null 2>&1; echo $?");
      git(work, "revert --quit");
      git(work, "reset -q --hard");
      return status == "0\n";
    };
    unsigned found = 0;
    for (const size_t commit : edits.find().commits)
      found |= 1U << commit;
    EXPECT_TRUE(reverts_cleanly(found)) << round;
    for (unsigned set = 1; set < 2U << later; set += 2)
      EXPECT_FALSE(std::popcount(set) < std::popcount(found) && reverts_cleanly(set)) << round;
  }
}

} // namespace
} // namespace culprit
