// snapshots.h - Reads single files as they were at a commit.
//
// libgit2 keeps no large tree in its cache, and parsing one of LLVM's test folders again for each
// of thousands of failures would take seconds, so the trees on the way are kept here.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace culprit {

/// What a path holds at one commit.
struct FileVersion {
  std::string id;         ///< Empty when there is nothing at the path.
  std::uint32_t mode = 0; ///< As git writes it.

  bool exists() const { return !id.empty(); }
  bool is_folder() const { return mode == 0040000; }
  bool is_regular() const { return (mode & 0170000) == 0100000; }
  auto operator<=>(const FileVersion &) const = default;
};

/// A clone may be shallow or blobless, so every call gives nothing when an object is absent.
class Snapshots {
public:
  /// `path` is a bare repository or the top of a checkout. If it is neither, all is absent.
  explicit Snapshots(const std::string &path);
  Snapshots(Snapshots &&other) noexcept;
  Snapshots &operator=(Snapshots &&other) noexcept;
  ~Snapshots();

  std::optional<FileVersion> find(const std::string &commit, std::string_view path);
  /// Nothing too for a blob of over `largest` bytes.
  std::optional<std::string> read_blob(const std::string &id, size_t largest);
  std::optional<std::string> read_file(const std::string &commit, std::string_view path,
                                       size_t largest);
  bool is_merge(const std::string &commit);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace culprit
