#include <algorithm>

#include "casts/cast.h"
#include "sql/command_parser.h"
#include "sql/literal_parser.h"
#include "sql/type_parser.h"
#include "types/collation.h"
#include "types/field_metadata.h"

// The clauses that several commands share.
namespace skiff {
namespace {
std::optional<std::string> literal_text(const Value& value, const SqlSettings& settings) {
  if (value.is_null()) return std::nullopt;
  return cast_value(value, TypeId::kString, CastMode::kLegacy, settings).bytes();
}

void refuse_keys(const Properties& given, std::initializer_list<std::string_view> reserved,
                 std::string_view condition) {
  for (const std::string_view key : reserved) {
    if (given.contains(key))
      throw SparkError(ErrorKind::kParse, condition, str_cat("The property ", key, " is reserved."));
  }
}
}  // namespace

IfExists CommandParser::if_not_exists(bool replace) {
  if (in_.accept_all({"if", "not", "exists"})) return IfExists::kIgnore;
  return replace ? IfExists::kReplace : IfExists::kFail;
}

std::string CommandParser::property_key() {
  return in_.at_name() ? str_join(in_.multipart_name(), ".", std::identity()) : in_.string();
}

Properties CommandParser::properties() {
  Properties found;
  in_.expect("(");
  do {
    const size_t start = in_.position();
    const std::string key = in_.at(TokenKind::kString) ? in_.next().text : property_key();
    if (!in_.accept("=") && in_.at_any({",", ")"}))
      fail_not_allowed(str_cat("The key ", key, " needs a value."));
    std::optional<std::string> value;
    if (in_.at(TokenKind::kNumber)) {
      in_.next();
      value = in_.text_from(in_.position() - 1);
    } else if (const auto literal = read_literal(in_)) {
      value = literal_text(*literal, in_.settings());
    }
    if (!value) in_.fail_syntax("a constant");
    if (!found.emplace(key, *value).second)
      in_.fail(start, "DUPLICATE_KEY", str_cat("The key ", key, " is given twice."));
  } while (in_.accept(","));
  in_.expect(")");
  return found;
}

Names CommandParser::property_keys() {
  in_.expect("(");
  Names keys = in_.list([&] { return property_key(); });
  if (!in_.accept(")")) fail_not_allowed("The keys to unset take no values.");
  return keys;
}

Properties CommandParser::table_properties() {
  Properties found = properties();
  refuse_keys(found, {"provider", "location", "owner", "external", "is_managed_location"},
              "UNSUPPORTED_FEATURE.SET_TABLE_PROPERTY");
  return found;
}

Properties CommandParser::database_properties() {
  Properties found = properties();
  refuse_keys(found, {"location", "owner"}, "UNSUPPORTED_FEATURE.SET_NAMESPACE_PROPERTY");
  return found;
}

PartitionSpec CommandParser::partition_spec() {
  if (!in_.accept_all({"partition", "("})) return {};
  const size_t start = in_.position();
  PartitionSpec spec;
  do {
    PartitionValue part{in_.name()};
    if (std::ranges::contains(spec, part.column, &PartitionValue::column))
      in_.fail(start, "DUPLICATE_KEY", str_cat("The column ", part.column, " is given twice."));
    part.is_given = in_.accept("=");
    if (part.is_given) {
      if (in_.at("default"))
        in_.fail(start, "REF_DEFAULT_VALUE_IS_NOT_ALLOWED_IN_PARTITION", "A partition cannot be DEFAULT.");
      const ExprPtr value = grammar_.unary();
      if (!value->is<Literal>()) in_.fail(start, "PARSE_SYNTAX_ERROR", "A partition's value is a literal.");
      part.text = literal_text(value->as<Literal>()->value, in_.settings());
    }
    spec.push_back(std::move(part));
  } while (in_.accept(","));
  in_.expect(")");
  return spec;
}

std::string CommandParser::expression_text() {
  const size_t start = in_.position();
  grammar_.expression();
  return std::string(in_.text_from(start));
}

bool CommandParser::accept_constraint() {
  const bool found =
      in_.at("constraint") && in_.at_any({"check", "primary", "unique", "foreign", "references"}, 2);
  if (!found && !(in_.at_any({"check", "unique"}) && !in_.at_name(1)) &&
      !(in_.at_any({"primary", "foreign"}) && in_.at("key", 1)))
    return false;
  while (!at_end() && !in_.at_any({",", ")"}))
    in_.seek(in_.position() + (in_.at("(") ? in_.closer() : 0) + 1);
  return true;
}

Field CommandParser::column(std::string name, std::string& refused) {
  Field field{std::move(name), read_stored_type(in_)};
  const auto once = [&](bool seen) {
    if (seen) {
      in_.fail(first_, "CREATE_TABLE_COLUMN_DESCRIPTOR_DUPLICATE",
               str_cat("The column ", field.name, " has the same clause twice."));
    }
  };
  const auto note = [&](std::string_view key, const std::string& text) {
    once(metadata_text(field.metadata, key).has_value());
    set_metadata_text(field.metadata, key, text);
  };
  while (true) {
    if (in_.accept_all({"not", "null"})) {
      once(!std::exchange(field.nullable, false));
    } else if (in_.accept("comment")) {
      note(kCommentKey, in_.string());
    } else if (in_.accept("default")) {
      note(kDefaultKey, expression_text());
    } else if (in_.accept("generated")) {
      refused = "generated columns";
      while (in_.accept_any({"always", "by", "default", "as", "identity"})) continue;
      if (in_.at("(")) in_.seek(in_.position() + in_.closer() + 1);
    } else if (accept_constraint()) {
      refused = "constraints";
    } else {
      return field;
    }
  }
}

std::string CommandParser::default_collation() {
  return collation_name(collation_named(read_collation_name(in_)));
}

std::optional<SchemaMode> CommandParser::schema_mode() {
  if (!accept_clause({"with", "schema"})) return std::nullopt;
  if (!in_.settings().flag("spark.sql.legacy.viewSchemaBindingMode", true))
    in_.fail(first_, "FEATURE_NOT_ENABLED", "WITH SCHEMA needs spark.sql.legacy.viewSchemaBindingMode.");
  if (in_.accept("binding")) return SchemaMode::kBinding;
  if (in_.accept("compensation")) return SchemaMode::kCompensation;
  const bool types_only = in_.accept("type");
  in_.expect("evolution");
  return types_only ? SchemaMode::kTypeEvolution : SchemaMode::kEvolution;
}

bool CommandParser::accept_clause(TokenCursor::Words words) {
  const size_t start = in_.position();
  if (!in_.accept_all(words)) return false;
  const std::string clause(*words.begin());
  if (std::ranges::contains(clauses_, clause))
    in_.fail(start, "DUPLICATE_CLAUSES", str_cat(in_.text_from(start), " is given twice."));
  clauses_.push_back(clause);
  return true;
}
}  // namespace skiff
