// journal.h - The folder of one local bisection, and the results that let it resume.
//
// Each result is one line, on disk before the next probe starts. The first line is a digest of all
// that results depend on, so those of another command or range are never taken up.
#pragma once
#include "storage/records/bisection.h"

#include <filesystem>
#include <memory>

namespace culprit {

class Journal {
public:
  struct Entry {
    std::string commit;
    ProbeResult result = ProbeResult::Skip;
  };

  /// Holds `folder` against other processes. If that is empty, one is chosen in the user's cache.
  /// `identity` is what results depend on. With `restart`, earlier results are dropped.
  Journal(const std::filesystem::path &folder, const std::vector<std::string> &identity,
          bool restart);

  const std::filesystem::path &folder() const { return folder_; }
  /// From the runs before this one.
  const std::vector<Entry> &earlier() const { return earlier_; }

  void add(const Entry &entry);
  /// Forgets the results, and removes the folder unless the user named it.
  void finish();

private:
  bool hold(const std::filesystem::path &folder);
  void append(const std::string &line);

  std::filesystem::path folder_;
  bool named_ = false;
  std::unique_ptr<FILE, int (*)(FILE *)> file_{nullptr, std::fclose};
  std::vector<Entry> earlier_;
};

} // namespace culprit
