#include "sql/command_parser.h"

#include "sql/cache_commands.h"
#include "sql/commands.h"
#include "sql/literal_parser.h"
#include "sql/script_parser.h"
#include "types/machine_zone.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
/// The zone of SET TIME ZONE; none for LOCAL.
std::optional<std::string> read_time_zone(TokenCursor& in) {
  const size_t first = in.position();
  if (in.accept("local")) return std::nullopt;
  const auto zone = read_literal(in);
  if (zone && zone->type().is(TypeId::kString)) return zone->bytes();
  if (!zone || zone->type().is_numeric())
    in.fail(first, "_LEGACY_ERROR_TEMP_0045", "This is not a time zone.");
  const int64_t seconds = std::abs(zone->as_long() / 1'000'000);
  if (!zone->type().is(TypeId::kDayTimeInterval) || seconds > 18 * 3600 || zone->as_long() % 1'000'000 != 0) {
    in.fail(first, "INVALID_INTERVAL_FORMAT.TIMEZONE_INTERVAL_OUT_OF_RANGE",
            "A zone's offset is at most 18 hours, in whole seconds.");
  }
  return str_cat(zone->as_long() < 0 ? "-" : "+", zero_padded(seconds / 3600, 2), ":",
                 zero_padded(seconds / 60 % 60, 2),
                 seconds % 60 == 0 ? "" : ":" + zero_padded(seconds % 60, 2));
}

}  // namespace

PlanPtr Grammar::statement() {
  const PlanPtr command = CommandParser(*this).command();
  return command ? command : query();
}

void CommandParser::refuse() {
  if (!at_end()) in_.next();
  if (in_.position() == first_ + 1 && in_.at(TokenKind::kWord)) in_.next();
  throw unsupported(str_cat("the statement ", in_.text_from(first_))).at(in_.origin_from(first_));
}

void CommandParser::fail_not_allowed(std::string_view message) const {
  in_.fail(first_, "_LEGACY_ERROR_TEMP_0035", message);
}

bool CommandParser::at_end() const { return in_.at(TokenKind::kEnd) || in_.at(";"); }

PlanPtr CommandParser::command() {
  if (at_insert()) return insert();
  if (in_.at_any({"update", "delete", "merge"})) return row_operation();
  if (in_.accept("create")) return create();
  if (in_.accept_all({"replace", "table"})) return create_table(true);
  if (in_.accept("drop")) return drop();
  if (in_.accept("alter")) return alter();
  if (in_.accept("use")) return use();
  if (in_.accept("show")) return show();
  if (in_.accept_any({"describe", "desc"})) return describe();
  if (in_.accept("comment")) return comment();
  if (in_.accept("analyze")) return analyze();
  if (in_.accept("repair") || in_.accept_all({"msck", "repair"})) return repair();
  if (in_.accept_all({"truncate", "table"})) return plan(TruncateTable{object_name(), partition_spec()});
  if (in_.accept_all({"refresh", "table"})) return plan(RefreshTable{object_name()});
  if (in_.accept_all({"refresh", "function"})) return plan(RefreshFunction{object_name()});
  if (in_.accept("refresh")) {
    while (!at_end()) in_.next();
    return plan(RefreshTable{});
  }
  if (in_.accept("cache")) return cache();
  if (in_.accept_all({"clear", "cache"})) return plan(UncacheTable{});
  if (in_.accept_all({"uncache", "table"})) {
    const bool if_exists = in_.accept_all({"if", "exists"});
    return plan(UncacheTable{object_name(), if_exists});
  }
  if (in_.at("begin")) return ScriptParser(grammar_).script();
  if (in_.accept("declare")) return declare();
  if (in_.accept_all({"execute", "immediate"})) return execute_immediate();
  if (in_.at_any({"open", "fetch", "close"})) return cursor_command();
  if (in_.accept("set")) return set();
  if (in_.accept("reset")) return plan(ResetSetting{setting_key()});
  if (in_.accept("explain")) {
    ExplainMode mode = ExplainMode::kSimple;
    for (const auto& [word, named] : {std::pair("extended", ExplainMode::kExtended),
                                      {"codegen", ExplainMode::kCodegen},
                                      {"cost", ExplainMode::kCost},
                                      {"formatted", ExplainMode::kFormatted},
                                      {"analyze", ExplainMode::kAnalyze}}) {
      if (mode == ExplainMode::kSimple && in_.accept(word)) mode = named;
    }
    const TokenCursor::Nesting nesting(in_);
    return plan(Explain{grammar_.statement(), mode});
  }
  if (in_.at_any({"add", "call", "list", "load"})) refuse();
  return nullptr;
}

PlanPtr CommandParser::create() {
  if (accept_database()) return create_database();
  const bool replace = in_.accept_all({"or", "replace"});
  const bool global = in_.accept("global");
  const bool temporary = in_.accept_any({"temporary", "temp"});
  if (global && !temporary) in_.fail_syntax("TEMPORARY");
  if (in_.accept("function")) return create_function(replace, temporary);
  if (in_.accept("view") || (temporary && in_.accept("table"))) {
    const ViewLifetime lifetime = global ? ViewLifetime::kGlobal : ViewLifetime::kSession;
    return create_view(replace, temporary ? lifetime : ViewLifetime::kStored);
  }
  if (in_.accept("table") || in_.accept_all({"external", "table"})) return create_table(replace);
  refuse();
}

PlanPtr CommandParser::drop() {
  const bool temporary = in_.accept_any({"temporary", "temp"});
  if (const bool of_function = in_.accept("function"); of_function || temporary) {
    if (!of_function && !in_.accept("var")) in_.expect("variable");
    const bool if_exists = in_.accept_all({"if", "exists"});
    return of_function ? plan(DropFunction{object_name(), temporary, if_exists})
                       : plan(DropVariable{object_name(), if_exists});
  }
  const bool of_database = accept_database();
  const bool is_view = !of_database && in_.accept("view");
  if (!of_database && !is_view && !in_.accept("table")) in_.fail_syntax("TABLE, VIEW, DATABASE or FUNCTION");
  const bool if_exists = in_.accept_all({"if", "exists"});
  const Names name = object_name();
  if (of_database)
    return plan(DropDatabase{name, if_exists, !in_.accept("restrict") && in_.accept("cascade")});
  if (!is_view) in_.accept("purge");
  return plan(DropTable{name, is_view, if_exists});
}

PlanPtr CommandParser::cache() {
  CacheTable cache{.lazy = in_.accept("lazy")};
  in_.expect("table");
  cache.name = object_name();
  if (in_.accept("options")) cache.options = properties();
  if (in_.accept("as") || !at_end()) cache.query = view_query(cache.text);
  return plan(std::move(cache));
}

PlanPtr CommandParser::use() {
  const bool of_database = in_.at_name(1) && accept_database();
  return plan(UseDatabase{object_name(), !of_database});
}

std::string CommandParser::setting_key() {
  if (in_.at(TokenKind::kQuotedName)) return in_.name();
  const size_t first = in_.position();
  for (bool more = true; more && !at_end() && !in_.at("=");) {
    more = in_.touches_next();
    in_.next();
  }
  return std::string(in_.text_from(first));
}

PlanPtr CommandParser::set() {
  if (in_.accept_all({"time", "zone"})) {
    const std::string key = "spark.sql.session.timeZone";
    auto zone = read_time_zone(in_);
    if (!at_end()) in_.fail(first_, "_LEGACY_ERROR_TEMP_0045", "This is not a time zone.");
    return plan(SetSetting{key, zone ? *zone : machine_time_zone()});
  }
  if (in_.at("catalog") && !in_.touches_next() && !in_.at("=", 1)) {
    in_.next();
    return plan(SetCatalog{in_.at(TokenKind::kString) ? Names{in_.string()} : object_name()});
  }
  if (in_.at_any({"var", "variable"}) && (in_.at_name(1) || in_.at("(", 1))) {
    in_.next();
    return set_variables();
  }
  if (in_.accept_all({"path", "="})) return plan(SetPath{in_.list([&] { return in_.multipart_name(); })});
  if (in_.at("-") && !(in_.at("v", 1) && in_.touches_next()))
    in_.fail(first_, "INVALID_SET_SYNTAX", "Write SET, SET key or SET key=value.");
  SetSetting set{setting_key()};
  if (at_end()) return plan(std::move(set));
  if (!in_.accept("=")) in_.fail(first_, "INVALID_SET_SYNTAX", "Write SET, SET key or SET key=value.");
  const size_t start = in_.position();
  const Token& token = in_.peek();
  const auto at_last_semicolons = [&] {
    size_t ahead = 0;
    while (in_.at(";", ahead)) ++ahead;
    return in_.at(TokenKind::kEnd, ahead) || (ahead > 0 && grammar_.deferred_identifiers_);
  };
  while (!at_last_semicolons()) in_.next();
  const bool quoted = token.kind == TokenKind::kQuotedName && in_.position() == start + 1;
  set.value = quoted ? token.text : in_.text_from(start);
  return plan(std::move(set));
}

}  // namespace skiff
