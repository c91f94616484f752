#include "server/demo/temporary_folder.h"
#include "storage/builds.h"
#include "storage/logs.h"
#include "storage/schema.h"
#include "storage/store.h"

#include <gmock/gmock.h>

#include <fstream>
#include <random>

namespace culprit {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::int64_t number(Db &db, const std::string &sql) {
  return db.query(sql).value<std::int64_t>().value();
}

std::string bytes_of(const std::filesystem::path &path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

class Migration : public testing::Test {
protected:
  static constexpr std::array<std::string_view, 3> scripts = {
      "CREATE TABLE t (a); INSERT INTO t VALUES (7)", "ALTER TABLE t ADD b DEFAULT 8",
      "UPDATE t SET a = 0; NOT SQL"};
  TemporaryFolder folder_;
  std::string path_ = folder_.path() / "db";
};

TEST_F(Migration, RunsOnlyTheMissingStepsAndKeepsTheData) {
  Db db(path_);
  migrate(db, std::span(scripts).first(1));
  migrate(db, std::span(scripts).first(2));
  EXPECT_EQ(number(db, "SELECT a * 10 + b FROM t"), 78);
  EXPECT_EQ(number(db, "PRAGMA user_version"), 2);
}

TEST_F(Migration, ThatFailsChangesNothing) {
  Db db(path_);
  migrate(db, std::span(scripts).first(1));
  EXPECT_THROW(migrate(db, scripts), StorageError);
  EXPECT_EQ(number(db, "SELECT a FROM t"), 7);
  EXPECT_EQ(number(db, "PRAGMA user_version"), 1);
}

TEST_F(Migration, RefusesANewerFormatUntouched) {
  const auto open = [&](size_t formats) {
    open_database(path_, std::span(scripts).first(formats));
  };
  open(2);
  const std::string before = bytes_of(path_);
  EXPECT_THAT([&] { open(1); }, ThrowsMessage<StorageError>(HasSubstr("has format 2")));
  EXPECT_EQ(bytes_of(path_), before);
}

TEST_F(Migration, ShowsInTheFileBeforeTheDatabaseIsClosed) {
  const Db running = open_database(path_, std::span(scripts).first(2));
  const std::string copy = folder_.path() / "copy";
  std::filesystem::copy_file(path_, copy);
  EXPECT_THROW(open_database(copy, std::span(scripts).first(1)), StorageError);
  EXPECT_FALSE(std::filesystem::exists(copy + "-wal"));
}

TEST_F(Migration, RefusesAnotherProgramsDatabase) {
  Db db(path_);
  db.run_script("CREATE TABLE recipes (name)");
  EXPECT_THAT([&] { migrate(db); }, ThrowsMessage<StorageError>(HasSubstr("not made by culprit")));
}

TEST(Store, IsDurableAndEnforcesForeignKeys) {
  const TemporaryFolder folder;
  Store store(folder.path());
  store.write([](Db &db) {
    EXPECT_EQ(number(db, "PRAGMA synchronous"), 2);
    EXPECT_EQ(db.query("PRAGMA journal_mode").value<std::string>(), "wal");
    EXPECT_THROW(db.run("INSERT INTO build_queue (build) VALUES (99)"), StorageError);
  });
}

TEST(Store, UndoesATransactionThatThrows) {
  const TemporaryFolder folder;
  Store store(folder.path());
  EXPECT_THROW(store.write([](Db &db) {
    insert_build(db, {.builder = "b", .number = 1});
    throw std::logic_error("halfway");
  }),
               std::logic_error);
  EXPECT_EQ(store.read(count_builds), 0);
}

TEST(Store, IsHeldAgainstASecondOpener) {
  const TemporaryFolder folder;
  const Store first(folder.path());
  EXPECT_THAT([&] { Store second(folder.path()); },
              ThrowsMessage<StorageError>(HasSubstr("another culprit")));
}

TEST(Store, KeepsTheFirstOfARepeatedBuildAndItsTextAsGiven) {
  const TemporaryFolder folder;
  Store store(folder.path());
  const std::string name("x'); DROP TABLE builds; --\0\xFF", 28);
  store.write([&](Db &db) {
    const std::optional<Id> id =
        insert_build(db, {.builder = name, .number = 1, .worker = "first"});
    EXPECT_EQ(insert_build(db, {.builder = name, .number = 1, .worker = "second"}), std::nullopt);
    EXPECT_EQ(load_build(db, id.value()).worker, "first");
    EXPECT_EQ(load_build(db, id.value()).builder, name);
  });
}

TEST(Logs, AnyRangeReadsBackWhateverTheChunking) {
  const TemporaryFolder folder;
  Store store(folder.path());
  std::mt19937 random(1);
  const auto below = [&](size_t limit) { return static_cast<std::int64_t>(random() % limit); };
  std::string text;
  while (text.size() < 1'000'000)
    text += "PASS: test " + std::to_string(random()) + std::string(1, static_cast<char>(random()));
  Step step{.name = "test"};
  LogPacker packer(step);
  for (size_t at = 0, size = 0; at < text.size(); at += size)
    packer.append(std::string_view(text).substr(at, size = below(400'000)));
  packer.finish();
  ASSERT_GT(step.frames.size(), 3U);
  EXPECT_LT(step.frames[0].data.size(), static_cast<size_t>(step.frames[0].size / 2));

  store.write([&](Db &db) {
    const Id id = load_build(db, *insert_build(db, {.builder = "b", .steps = {step}})).steps[0].id;
    for (int i = 0; i < 50; ++i) {
      const std::int64_t offset = i == 0 ? 0 : below(text.size());
      const std::int64_t limit = i == 0 ? LogPacker::max_bytes : below(600'000);
      std::string read;
      read_log(db, id, [&](std::string_view bytes) { read += bytes; }, offset, limit);
      EXPECT_TRUE(read == text.substr(offset, limit)) << offset << " " << limit;
    }
  });
}

} // namespace
} // namespace culprit
