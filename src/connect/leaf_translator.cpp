#include "connect/client_session.h"
#include "connect/proto_types.h"
#include "connect/translator.h"
#include "plan/unresolved_file_reads.h"
#include "session/command_runner.h"
#include "session/local_rows.h"
#include "session/parsed_rows.h"
#include "session/python_sources.h"
#include "session/show.h"
#include "sql/parser.h"

namespace skiff {
namespace {
using Relation = proto::Relation;

std::string format_of(const proto::Parse& parse) {
  if (parse.format() == proto::Parse::PARSE_FORMAT_CSV) return "csv";
  if (parse.format() == proto::Parse::PARSE_FORMAT_JSON) return "json";
  if (parse.format() == proto::Parse::PARSE_FORMAT_XML) return "xml";
  throw invalid_plan("The rows to parse have no format.");
}

Schema schema_of_parse(const proto::Parse& parse, const SqlSettings& settings) {
  if (parse.schema().has_unparsed())
    return schema_from_text(parse.schema().unparsed().data_type_string(), settings);
  return type_from_proto(parse.schema(), settings).fields();
}

PlanPtr range_of(const proto::Range& range) {
  Exprs arguments;
  for (const int64_t number : {range.start(), range.end(), range.step()})
    arguments.push_back(make_literal(Value::of_long(number)));
  if (range.has_num_partitions()) arguments.push_back(make_literal(Value::of_int(range.num_partitions())));
  return make_plan(UnresolvedTableFunction{"range", std::move(arguments)});
}
}  // namespace

PlanPtr Translator::leaf(const Relation& relation) {
  const auto shown = [&](const auto& message, const char* column, ShowLayout layout) {
    const std::string text =
        show(statement_, plan(message.input()), message.num_rows(), message.truncate(), layout);
    return scan_local(statement_, local_value(column, Value::of_string(text)));
  };
  const auto once = [&](const google::protobuf::Message& message, const auto& open) {
    PlanPtr& opened = leaves_[str_cat(message.GetTypeName(), message.SerializeAsString())];
    if (!opened) opened = open();
    return opened;
  };
  switch (relation.rel_type_case()) {
    case Relation::kSql:
    case Relation::kWithRelations: {
      const PlanPtr parsed = parsed_sql(relation);
      auto result = run_if_command(statement_, parsed);
      return result ? scan_local(statement_, std::move(*result)) : parsed;
    }
    case Relation::kRead:
      return once(relation.read(), [&] { return read(relation.read()); });
    case Relation::kParse:
      return once(relation.parse(), [&] {
        const proto::Parse& parse = relation.parse();
        FileRead rows{.format = format_of(parse), .options = source_options(parse.options())};
        if (parse.has_schema()) rows.schema = schema_of_parse(parse, statement_.settings());
        return make_scan(parse_rows(statement_, analyzed(parse.input()), std::move(rows)));
      });
    case Relation::kRange:
      return range_of(relation.range());
    case Relation::kLocalRelation: {
      const std::string_view stream = relation.local_relation().data();
      return once(relation.local_relation(), [&] {
        return local_data({&stream, stream.empty() ? 0UZ : 1UZ}, relation.local_relation().schema());
      });
    }
    case Relation::kChunkedCachedLocalRelation:
      return once(relation.chunked_cached_local_relation(),
                  [&] { return cached_local_data(relation.chunked_cached_local_relation()); });
    case Relation::kCachedRemoteRelation:
      return make_scan(client_.checkpoint(relation.cached_remote_relation().relation_id()));
    case Relation::kShowString:
      return shown(relation.show_string(), "show_string",
                   relation.show_string().vertical() ? ShowLayout::kVertical : ShowLayout::kTable);
    case Relation::kHtmlString:
      return shown(relation.html_string(), "html_string", ShowLayout::kHtml);
    case Relation::kCatalog:
      return catalog_call(relation);
    default:
      throw unsupported(str_cat("the DataFrame operation ", case_name(relation, relation.rel_type_case())));
  }
}

PlanPtr Translator::read(const proto::Read& read) {
  if (read.is_streaming()) throw unsupported("streaming");
  if (read.has_named_table()) {
    UnresolvedTableWithOptions table{parse_identifier(read.named_table().unparsed_identifier())};
    for (const auto& [key, value] : source_options(read.named_table().options())) {
      table.keys.push_back(key);
      table.values.push_back(value);
    }
    return table.keys.empty() ? make_plan(UnresolvedRelation{table.parts}) : make_plan(std::move(table));
  }

  const auto& source = read.data_source();
  FileRead files{source.format(), strings_of(source.paths()), std::nullopt, source_options(source.options())};
  if (!source.schema().empty()) files.schema = schema_from_text(source.schema(), statement_.settings());
  files.predicates = strings_of(source.predicates());
  if (PlanPtr python = scan_python_source(statement_, files)) return python;
  return scan_files(statement_, std::move(files));
}

PlanPtr Translator::local_data(std::span<const std::string_view> streams, const std::string& schema_text) {
  const Schema declared =
      schema_text.empty() ? Schema{} : schema_from_text(schema_text, statement_.settings());
  LocalData data = decode_arrow(streams, declared);
  const Schema stored = data.schema;
  const PlanPtr scan = scan_local(statement_, std::move(data));
  Exprs casts;
  for (size_t i = 0; i < declared.size(); ++i) {
    if (stored[i].type == declared[i].type) continue;
    const ExprPtr column = make_expr(UnresolvedName{{stored[i].name}});
    casts.push_back(
        make_expr(UnresolvedAlias{make_expr(UnresolvedCast{column, declared[i].type}), {stored[i].name}}));
  }
  return casts.empty() ? scan : make_plan(UnresolvedWithColumns{scan, std::move(casts)});
}

PlanPtr Translator::cached_local_data(const proto::ChunkedCachedLocalRelation& cached) {
  const auto bytes_of = [&](const std::string& hash) -> const std::string& {
    const auto bytes = client_.find_local_data(hash);  // The session keeps it to its end.
    if (!bytes) throw invalid_plan(str_cat("The local data ", hash, " was not sent."));
    return *bytes;
  };
  std::vector<std::string_view> streams;
  for (const std::string& hash : cached.datahashes()) streams.emplace_back(bytes_of(hash));
  return local_data(streams, cached.has_schemahash() ? bytes_of(cached.schemahash()) : "");
}
}  // namespace skiff
