// The command line. A command exits with 0 when it gave an answer, 1 when it could not, and 2 when
// its arguments were wrong.
#include "server/cli/backup_command.h"
#include "server/cli/bisect_command.h"
#include "server/cli/check_command.h"
#include "server/cli/demo_command.h"
#include "server/cli/logging.h"
#include "server/cli/parse_command.h"
#include "server/cli/reindex_command.h"
#include "server/cli/serve_command.h"
#include "server/cli/terminal.h"
#include "server/cli/triage_command.h"
#include "server/config/url.h"
#include "server/git/discovery.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <iostream>

namespace culprit {
namespace {

struct Arguments {
  bool json = false;
  std::vector<std::string> files;
  std::string file;
  BisectArguments bisect;
  std::vector<std::string> verbatim; ///< What follows "--".
  std::optional<std::string> config, listen, data, repo, buildbot, good, bad, commit;

  /// Flags outrank the config file, which outranks the defaults.
  Config settings() const {
    Config merged = config ? load_config(*config) : default_config();
    merged.listen = listen.value_or(merged.listen);
    merged.data = data.value_or(merged.data);
    merged.repo = repo.value_or(merged.repo);
    if (buildbot)
      merged.buildbot = buildbot->empty() ? "" : base_url(*buildbot, "the Buildbot's URL");
    return merged;
  }

  /// For the commands that need a repository, and take the one that they are run in.
  Config settings_with_repository() const {
    Config merged = settings();
    merged.repo = merged.followed_repo();
    if (merged.repo.empty())
      merged.repo = find_repository(".");
    if (merged.repo.empty())
      throw CLI::ValidationError("run it inside a checkout, or give the repository with --repo");
    return merged;
  }
};

constexpr const char *log_help = "A log or a pasted bot report, plain or compressed; - for stdin";

void add_config(CLI::App &command, Arguments &args) {
  command.add_option("--config", args.config, "A TOML file of settings")->type_name("FILE");
}

void add_repository(CLI::App &command, Arguments &args) {
  command
      .add_option("--repo", args.repo,
                  "The git repository (default: the config's, or the one you are in)")
      ->type_name("DIR");
}

void add_listen(CLI::App &command, Arguments &args) {
  command.add_option("--listen", args.listen, "Where to listen (default 127.0.0.1:8020)")
      ->type_name("HOST:PORT");
}

void add_data(CLI::App &command, Arguments &args) {
  add_config(command, args);
  command.add_option("--data", args.data, "The folder for the database (default culprit-data)")
      ->type_name("DIR");
}

void add_sources(CLI::App &command, Arguments &args) {
  add_data(command, args);
  command.add_option("--repo", args.repo, "A clone of what is built, which you keep current")
      ->type_name("DIR");
  command.add_option("--buildbot", args.buildbot, "The Buildbot to poll")->type_name("URL");
}

void add_parse(CLI::App &app, Arguments &args, int &status) {
  CLI::App &command = *app.add_subcommand("parse", "List the failures in logs");
  command.add_flag("--json", args.json, "Print one JSON object per file");
  add_config(command, args);
  command.add_option("FILE", args.files, log_help)->required()->type_name("");
  command.footer("Examples:\n"
                 "  culprit parse build.log.gz\n"
                 "  ninja check-llvm 2>&1 | culprit parse --json -");
  command.callback([&] {
    status = run_parse(args.files, args.json,
                       args.config ? load_config(*args.config).parse : ParseOptions());
  });
}

void add_triage(CLI::App &app, Arguments &args) {
  CLI::App &command =
      *app.add_subcommand("triage", "Say which commit, if any, caused a log's failures");
  command.add_flag("--json", args.json, "Print JSON");
  add_repository(command, args);
  auto *good =
      command.add_option("--good", args.good, "The last revision known to pass")->type_name("REV");
  auto *bad =
      command.add_option("--bad", args.bad, "The revision that gave the log")->type_name("REV");
  command.add_option("--commit", args.commit, "Ask about this commit alone")
      ->type_name("REV")
      ->excludes(good, bad);
  add_config(command, args);
  command.add_option("--buildbot", args.buildbot, "The Buildbot whose builds may be named")
      ->type_name("URL");
  command.add_option("FILE", args.file, std::string(log_help) + "; or a build's address")
      ->required()
      ->type_name("");
  command.footer(
      "Examples:\n"
      "  culprit triage --commit HEAD build.log\n"
      "  culprit triage --repo llvm-project --good HEAD~20 --bad HEAD build.log\n"
      "  culprit triage --config lab.toml 'http://127.0.0.1:8010/#/builders/3/builds/42'");
  command.callback([&] {
    const bool is_build = args.file.starts_with("http://") || args.file.starts_with("https://");
    std::optional<RangeRequest> range;
    if (args.commit || (args.good && args.bad))
      range = {args.good, args.commit ? *args.commit : *args.bad};
    else if (!is_build || args.good || args.bad)
      throw CLI::ValidationError("give either --commit, or --good and --bad");
    const Config config = args.settings_with_repository();
    if (is_build && config.buildbot.empty())
      throw CLI::ValidationError("name the build's Buildbot, with --buildbot or in the config");
    if (is_build)
      run_triage_of_build(args.file, range, args.json, config);
    else
      run_triage(args.file, *range, args.json, config);
  });
}

void add_bisect(CLI::App &app, Arguments &args, int &status) {
  CLI::App &command = *app.add_subcommand(
      "bisect", "Find the commit that makes a command fail, even if it fails only now and then");
  BisectArguments &bisect = args.bisect;
  command.add_flag("--json", bisect.json, "Print JSON");
  add_repository(command, args);
  command.add_option("--good", bisect.good, "A revision before the failure")
      ->required()
      ->type_name("REV");
  command.add_option("--bad", bisect.bad, "A revision that has it")->required()->type_name("REV");
  command
      .add_option("--log", bisect.log,
                  "The failure's log: says where to look first, and which failure counts")
      ->type_name("FILE");
  command.add_flag("--deterministic", bisect.deterministic, "Trust every result");
  command.add_option("-j,--jobs", bisect.jobs, "How many probes run at once (default 1)")
      ->check(CLI::Range(1, 64).description(""))
      ->type_name("N");
  command
      .add_option("--timeout", bisect.timeout_seconds,
                  "End a probe after this long, and skip it (default 21600; 0 for never)")
      ->check(CLI::Range(0.0, 1e9).description(""))
      ->type_name("SECONDS");
  command.add_flag("--timeout-is-bad", bisect.timeout_is_bad,
                   "Take a timeout for the failure, to bisect a hang");
  command.add_option("--max-runs", bisect.max_runs, "Stop after this many probes (default 1000)")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->type_name("N");
  command
      .add_option("--work-dir", bisect.work_dir, "A folder for the worktrees, which is then kept")
      ->type_name("DIR");
  command.add_flag("--restart", bisect.restart, "Drop the results of an unfinished run");
  add_config(command, args);
  command.add_option("COMMAND", bisect.command, "After --, what to run at the top of the worktree")
      ->required()
      ->type_name("");
  command.footer(
      "COMMAND exits with 0 for good, 125 to skip, 128 or more to abort, and anything "
      "else for bad.\n\nExamples:\n"
      "  culprit bisect --good HEAD~64 --bad HEAD -- ./build-and-test.sh\n"
      "  culprit bisect --good HEAD~64 --bad HEAD --log build.log --deterministic -- make check");
  command.callback([&] {
    const Config config = args.settings_with_repository();
    // CLI11 reads "[a,b]" as a list, so the words are taken as they were given.
    bisect.command = args.verbatim.empty() ? bisect.command : args.verbatim;
    status = run_bisect(bisect, config);
  });
}

void add_serve(CLI::App &app, Arguments &args) {
  CLI::App &command =
      *app.add_subcommand("serve", "Watch a Buildbot, and serve the API and the dashboard");
  add_sources(command, args);
  add_listen(command, args);
  command.footer("CULPRIT_TOKEN is the bearer token for writes. Without it, writes are refused.\n"
                 "CULPRIT_GITHUB_TOKEN, or CULPRIT_GITHUB_APP_KEY, signs in to the GitHub that the "
                 "config names.\n\nExamples:\n"
                 "  culprit serve --config deploy/llvm.toml\n"
                 "  culprit serve --repo llvm-project --buildbot http://127.0.0.1:8010\n"
                 "  culprit serve --config lab.toml --listen 127.0.0.1:9000");
  command.callback([&] { run_serve(args.settings()); });
}

void add_check(CLI::App &app, Arguments &args, int &status) {
  CLI::App &command = *app.add_subcommand("check", "Test what 'serve' needs, and say what to fix");
  add_sources(command, args);
  add_listen(command, args);
  command.footer("It takes the options and variables of 'serve', changes nothing, and exits with 1 "
                 "if it finds a problem.\n\nExample:\n  culprit check --config lab.toml");
  command.callback([&] { status = run_check(args.settings()); });
}

void add_backup(CLI::App &app, Arguments &args) {
  CLI::App &command =
      *app.add_subcommand("backup", "Copy the database to a new file, even while it is served");
  add_data(command, args);
  command.add_option("FILE", args.file, "Where to write; it must not exist yet")
      ->required()
      ->type_name("");
  command.footer("Example:\n  culprit backup --config lab.toml culprit-$(date +%F).db");
  command.callback([&] { run_backup(args.settings().data, args.file); });
}

void add_restore(CLI::App &app, Arguments &args) {
  CLI::App &command =
      *app.add_subcommand("restore", "Put a backup into a data folder that has no database");
  add_data(command, args);
  command.add_option("FILE", args.file, "What 'backup' wrote")->required()->type_name("");
  command.footer("Example:\n  culprit restore --config lab.toml backup.db");
  command.callback([&] { run_restore(args.file, args.settings().data); });
}

void add_reindex(CLI::App &app, Arguments &args) {
  CLI::App &command =
      *app.add_subcommand("reindex", "Parse the stored logs again, after an upgrade or a new rule");
  add_sources(command, args);
  command.footer("Stop the daemon first. If this is interrupted, run it again, and it goes on.\n\n"
                 "Example:\n  culprit reindex --config lab.toml");
  command.callback([&] { run_reindex(args.settings()); });
}

void add_demo(CLI::App &app, Arguments &args) {
  CLI::App &command = *app.add_subcommand("demo", "Serve a sample lab with invented builds");
  add_listen(command, args);
  command.footer("Example:\n  culprit demo --listen 127.0.0.1:9000");
  command.callback([&] { run_demo(args.settings().listen); });
}

int run(int argc, char **argv) {
  log_for_people();
  CLI::App app("Triages the failures of a Buildbot: what broke, and which commit broke it.",
               "culprit");
  app.set_version_flag("--version", "culprit " CULPRIT_VERSION);
  app.footer("Examples:\n"
             "  culprit parse build.log\n"
             "  culprit triage --commit HEAD build.log\n"
             "  culprit demo\n\nEach command has its own --help.");
  app.require_subcommand(1);
  Arguments args;
  if (char **dashes = std::find(argv, argv + argc, std::string_view("--")); dashes != argv + argc)
    args.verbatim.assign(dashes + 1, argv + argc);
  int status = 0;
  add_parse(app, args, status);
  add_triage(app, args);
  add_bisect(app, args, status);
  add_serve(app, args);
  add_check(app, args, status);
  add_backup(app, args);
  add_restore(app, args);
  add_reindex(app, args);
  add_demo(app, args);
  try {
    app.parse(argc, argv);
    if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    return status;
  } catch (const CLI::Success &request) {
    return app.exit(request);
  } catch (const CLI::ParseError &error) {
    const std::string cause = app.get_subcommands().empty()
                                  ? "name a command: parse, triage, bisect, serve, check, "
                                    "backup, restore, reindex or demo"
                                  : error.what();
    fmt::print(stderr, "{}", Terminal(stderr).error(cause + "; see --help"));
    return 2;
  } catch (const std::exception &error) {
    fmt::print(stderr, "{}", Terminal(stderr).error(error.what()));
    return 1;
  }
}

} // namespace
} // namespace culprit

int main(int argc, char **argv) { return culprit::run(argc, argv); }
