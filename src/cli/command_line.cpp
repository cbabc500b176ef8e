#include "cli/command_line.h"

#include <unistd.h>

#include <CLI/CLI.hpp>

namespace skiff {
namespace {
constexpr int64_t kMinMemoryBytes = int64_t{64} << 20;
constexpr int64_t kMaxMemoryBytes = int64_t{1} << 50;
constexpr int64_t kSecondsPerYear = 365L * 24 * 3600;
constexpr const char* kTokenSetting = "spark.connect.authenticate.token";
/// python/skiff/__main__.py reads their arguments.
constexpr std::pair<const char*, const char*> kPythonCommands[] = {
    {"submit", "Run a PySpark script on a private server"},
    {"shell", "A Python prompt with `spark` and `sc`"},
    {"check", "List what Skiff cannot run in Python files"}};

void add_engine_options(CLI::App& command, CommandLine& options) {
  command
      .add_option("--memory-limit", options.memory_limit_bytes,
                  "Such as 512MiB. By default from the cgroup or the machine")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(kMinMemoryBytes, kMaxMemoryBytes).description(""))
      ->type_name("SIZE")
      ->envname("SKIFF_MEMORY_LIMIT");
  command.add_option("--threads", options.threads, "By default one for each core")
      ->check(CLI::Range(1, 4096))
      ->envname("SKIFF_THREADS");
  command.add_option("--spill-dir", options.spill_folder, "By default the temporary folder")
      ->check(CLI::ExistingDirectory)
      ->envname("SKIFF_SPILL_DIR");
  command.add_option("--native-udfs", options.native_libraries, "A shared library of functions")
      ->type_name("LIBRARY")
      ->allow_extra_args(false)
      ->envname("SKIFF_NATIVE_UDFS");
  command.add_flag("--no-page-cache", options.no_page_cache, "Keep no decompressed pages between queries")
      ->envname("SKIFF_NO_PAGE_CACHE");
  command
      .add_option_function<std::vector<std::string>>(
          "--conf",
          [&](const std::vector<std::string>& pairs) {
            for (const std::string& pair : pairs) {
              const size_t equals = pair.find('=');
              if (equals == std::string::npos)
                throw CLI::ValidationError(
                    "--conf", "write KEY=VALUE, not " + pair.substr(0, pair.find_first_of(" :")));
              options.settings[pair.substr(0, equals)] = pair.substr(equals + 1);
            }
          },
          "A setting that each session starts with")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false)
      ->envname("SKIFF_CONF");
}

void add_serve_options(CLI::App& serve, CommandLine& options) {
  serve.add_option("--host", options.host, "The address to listen on. Any but loopback needs a token")
      ->capture_default_str()
      ->envname("SKIFF_HOST");
  serve.add_option("--port", options.port, "0 picks a free one")
      ->capture_default_str()
      ->envname("SKIFF_PORT");
  serve
      .add_option("--session-timeout", options.session_timeout_seconds,
                  "Seconds until an idle session is closed")
      ->default_val(3600)
      ->check(CLI::Range(int64_t{1}, kSecondsPerYear).description(""))
      ->envname("SKIFF_SESSION_TIMEOUT");
  serve.add_flag("--until-input-ends", options.until_input_ends,
                 "Serve one program: stop when standard input is closed");
  serve.add_option("--token-file", options.token_file, "Holds the token that clients must send")
      ->check(CLI::ExistingFile)
      ->envname("SKIFF_TOKEN_FILE");
  CLI::Option* certificate =
      serve.add_option("--tls-cert", options.certificate_file, "A certificate chain in PEM")
          ->check(CLI::ExistingFile)
          ->envname("SKIFF_TLS_CERT");
  certificate->needs(serve.add_option("--tls-key", options.key_file, "Its private key in PEM")
                         ->check(CLI::ExistingFile)
                         ->envname("SKIFF_TLS_KEY")
                         ->needs(certificate));
  serve
      .add_option("--ui-port", options.page_port,
                  "Of the web page and metrics. By default 4040 or the next free one")
      ->envname("SKIFF_UI_PORT");
  serve.add_flag("--no-ui", "Serve no web page or metrics")->envname("SKIFF_NO_UI");
  serve.add_option("--max-sessions", options.max_sessions, "How many may be open at once")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->envname("SKIFF_MAX_SESSIONS");
  serve
      .add_option("--drain-timeout", options.drain_timeout_seconds,
                  "Seconds that queries get to finish after SIGTERM")
      ->capture_default_str()
      ->check(CLI::Range(int64_t{0}, kSecondsPerYear).description(""))
      ->envname("SKIFF_DRAIN_TIMEOUT");
  serve.add_option("--log-level", options.log_level, "Of the JSON lines on standard error")
      ->capture_default_str()
      ->check(CLI::IsMember({"info", "warning", "off"}))
      ->envname("SKIFF_LOG_LEVEL");
}

/// One program's server shares the program's terminal and ends with it, so it has quieter defaults.
void settle_serve_options(const CLI::App& serve, CommandLine& options) {
  options.page = !serve.get_option("--no-ui")->as<bool>() && (options.page_port || !options.until_input_ends);
  if (!options.until_input_ends) return;
  if (serve.count("--drain-timeout") == 0) options.drain_timeout_seconds = 0;
  if (serve.count("--log-level") == 0) options.log_level = "warning";
}
}  // namespace

CommandLine parse_command_line(int count, char** arguments) {
  CommandLine options;
  CLI::App app("Apache Spark without the JVM.", "skiff");
  app.set_version_flag("--version", "skiff " SKIFF_VERSION);
  app.require_subcommand(1);

  CLI::App& serve = *app.add_subcommand("serve", "Run a Spark Connect server in the foreground");
  add_serve_options(serve, options);

  for (const auto& [name, description] : kPythonCommands) {
    if (count > 1 && std::string_view(arguments[1]) == name)
      return {.command = CommandLine::Command::kPython};
    app.add_subcommand(name, description);
  }

  CLI::App& sql = *app.add_subcommand("sql", "Run SQL statements and print their rows, or give a prompt");
  CLI::App& source = *sql.add_option_group("Statements")->require_option(0, 1);
  source.add_option("-e", options.sql, "Statements, with semicolons between them");
  source.add_option("-f", options.sql_file, "A file of statements")->check(CLI::ExistingFile);

  for (CLI::App* command : {&serve, &sql}) add_engine_options(*command, options);
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    std::exit(app.exit(error) == 0 ? 0 : 2);
  }
  if (const auto token = options.settings.extract(kTokenSetting)) options.token = token.mapped();
  if (serve) settle_serve_options(serve, options);
  if (sql) options.command = CommandLine::Command::kSql;
  if (sql && source.count_all() == 0) {
    if (isatty(STDIN_FILENO) != 0) options.command = CommandLine::Command::kPython;
    options.sql_file = "/dev/stdin";
  }
  return options;
}
}  // namespace skiff
