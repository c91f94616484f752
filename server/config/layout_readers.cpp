#include "server/config/layout_readers.h"

namespace culprit::config {
namespace {

Reader project(Project &project) {
  return [&project](const toml::node &node) {
    read_table(node, {{"needs", texts(project.needs)},
                      {"suites", texts(project.suites)},
                      {"marker", text(project.marker)},
                      {"generates_code", flag(project.generates_code)}});
  };
}

Reader subsystem(Subsystem &subsystem) {
  return [&subsystem](const toml::node &node) {
    read_table(node, {{"folders", texts(subsystem.folders)}, {"tests", texts(subsystem.tests)}});
  };
}

Reader run_by(RunBy &folder) { return texts(folder.marks); }

} // namespace

Readers layout_readers(Layout &layout) {
  return {{"toolchain", texts(layout.toolchain)},
          {"ignored_paths", texts(layout.ignored_paths)},
          {"backend_folder", text(layout.backend_folder)},
          {"backends", texts(layout.backends)},
          {"components", texts(layout.components)},
          {"test_folders", texts(layout.test_folders)},
          {"generators", texts(layout.generators)},
          {"subsystems", named(layout.subsystems, subsystem)},
          {"run_by", named(layout.run_by, run_by)},
          {"projects", named(layout.projects, project)}};
}

} // namespace culprit::config
