#include "sql/commands.h"
#include "sql/grammar.h"
#include "sql/literal_parser.h"
#include "sql/type_parser.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
SourceOption read_option(TokenCursor& in) {
  SourceOption option{in.at_name() ? str_join(in.multipart_name(), ".", std::identity()) : in.next().text};
  in.accept("=");
  option.value = in.at(TokenKind::kString) ? in.string() : in.next().text;
  return option;
}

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

bool at_statement_end(const TokenCursor& in) {
  size_t ahead = 0;
  while (in.at(";", ahead)) ++ahead;
  return in.at(TokenKind::kEnd, ahead);
}
}  // namespace

PlanPtr Grammar::statement() {
  const size_t first = in_.position();
  if (in_.accept("create")) return create_view(first);
  if (in_.accept("set")) return set_command(first);
  if (in_.accept("reset")) return plan(first, ResetSetting{setting_key()});
  if (in_.accept_any({"describe", "desc"})) return describe(first);
  if (in_.accept_all({"drop", "view"}) || in_.accept_all({"drop", "table"})) {
    const bool if_exists = in_.accept_all({"if", "exists"});
    return plan(first, DropView{object_name(), if_exists});
  }
  if (in_.at("show") && in_.at_any({"tables", "views"}, 1)) {
    in_.next();
    const bool as_tables = in_.next().text == "tables";
    if (!at_statement_end(in_)) throw unsupported("a database or pattern in SHOW TABLES and SHOW VIEWS");
    return plan(first, ShowViews{as_tables});
  }
  if (in_.accept("explain")) {
    ExplainMode mode = ExplainMode::kSimple;
    if (in_.at("extended")) mode = ExplainMode::kExtended;
    if (in_.at("analyze")) mode = ExplainMode::kAnalyze;
    in_.accept_any({"extended", "analyze", "formatted", "cost", "codegen"});
    return plan(first, Explain{query(), mode});
  }
  if (in_.at_any({"add",      "alter",   "analyze", "begin",   "cache",   "call",    "clear",
                  "comment",  "declare", "delete",  "drop",    "execute", "insert",  "list",
                  "load",     "merge",   "msck",    "refresh", "repair",  "replace", "show",
                  "truncate", "uncache", "update",  "use"})) {
    refuse_command(first);
  }
  return query();
}

void Grammar::refuse_command(size_t first) {
  if (!in_.at(TokenKind::kEnd)) in_.next();
  if (in_.position() == first + 1 && in_.at(TokenKind::kWord)) in_.next();
  throw unsupported(str_cat("the statement ", in_.text_from(first))).at(in_.origin_from(first));
}

PlanPtr Grammar::create_view(size_t first) {
  CreateView view{.replace = in_.accept_all({"or", "replace"})};
  view.global = in_.accept("global");
  if (!in_.accept_any({"temporary", "temp"}) || !in_.accept("view")) refuse_command(first);
  if (in_.accept_all({"if", "not", "exists"})) {
    in_.fail(first, "_LEGACY_ERROR_TEMP_0053", "A temporary view takes no IF NOT EXISTS.");
  }
  const auto parts = object_name();
  if (parts.size() > 1)
    in_.fail(first, "INVALID_TEMP_OBJ_QUALIFIER", "A temporary view's name has one part.");
  view.name = parts[0];

  const bool typed = in_.at("(") && in_.at("using", in_.closer() + 1);
  if (in_.accept("(")) {
    if (typed) {
      view.schema = Type::structure(read_columns(in_));
    } else {
      view.columns = in_.list([&] {
        std::string column = in_.name();
        if (in_.accept("comment")) in_.string();
        return column;
      });
    }
    in_.expect(")");
  }
  if (in_.accept("using")) {
    view.format = str_join(in_.multipart_name(), ".", std::identity());
    if (in_.accept_all({"options", "("})) {
      view.options = in_.list([&] { return read_option(in_); });
      in_.expect(")");
    }
  } else {
    if (in_.accept("comment")) in_.string();
    in_.expect("as");
    view.query = query();
  }
  return plan(first, std::move(view));
}

std::string Grammar::setting_key() {
  if (in_.at(TokenKind::kQuotedName)) return in_.name();
  const size_t first = in_.position();
  for (bool more = true; more && !at_statement_end(in_) && !in_.at("=");) {
    more = in_.touches_next();
    in_.next();
  }
  return std::string(in_.text_from(first));
}

PlanPtr Grammar::set_command(size_t first) {
  if (in_.accept_all({"time", "zone"})) {
    const std::string key = "spark.sql.session.timeZone";
    auto zone = read_time_zone(in_);
    return zone ? plan(first, SetSetting{key, zone}) : plan(first, ResetSetting{key});
  }
  if (in_.at_any({"var", "variable", "catalog"}) && !in_.touches_next() && !in_.at("=", 1))
    refuse_command(first);
  SetSetting set{setting_key()};
  if (at_statement_end(in_)) return plan(first, std::move(set));
  if (!in_.accept("=")) in_.fail(first, "INVALID_SET_SYNTAX", "Write SET, SET key or SET key=value.");
  const size_t start = in_.position();
  const Token& token = in_.peek();
  while (!at_statement_end(in_)) in_.next();
  const bool quoted = token.kind == TokenKind::kQuotedName && in_.position() == start + 1;
  set.value = quoted ? token.text : in_.text_from(start);
  return plan(first, std::move(set));
}

PlanPtr Grammar::describe(size_t first) {
  if (in_.accept("query") || (at_query(0) && !in_.at("table"))) return plan(first, Describe{query()});
  if (in_.at_any({"function", "database", "schema", "namespace", "catalog"}) && in_.at_name(1))
    refuse_command(first);
  if (in_.at_name(1)) in_.accept("table");
  if (in_.at_name(1)) in_.accept_any({"extended", "formatted"});
  const PlanPtr table = plan(first, UnresolvedRelation{object_name()});
  if (!at_statement_end(in_)) throw unsupported("DESCRIBE of a column or a partition");
  return plan(first, Describe{table});
}
}  // namespace skiff
