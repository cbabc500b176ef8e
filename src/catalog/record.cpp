#include "catalog/record.h"

#include "errors/str_cat.h"
#include "types/type_json.h"

namespace skiff {
namespace {
/// Copies fields to a record or from it, so that each definition lists its keys once.
class RecordCopier {
 public:
  RecordCopier(Properties& record, bool reading) : record_(record), reading_(reading) {}

  void operator()(const std::string& key, std::optional<std::string>& text) {
    if (!reading_) {
      if (text) record_[key] = *text;
    } else if (const auto found = record_.find(key); found != record_.end()) {
      text = found->second;
    }
  }
  void operator()(const std::string& key, std::string& text) {
    auto held = text.empty() ? std::nullopt : std::optional(text);
    (*this)(key, held);
    text = held.value_or("");
  }
  template <class Number>
    requires std::is_scalar_v<Number>
  void operator()(const std::string& key, Number& number) {
    std::string text = std::to_string(static_cast<int64_t>(number));
    (*this)(key, text);
    number = static_cast<Number>(std::stoll(text));
  }
  void operator()(const std::string& key, Names& names) {
    for (size_t i = 0; reading_ ? record_.contains(str_cat(key, '.', i)) : i < names.size(); ++i) {
      if (reading_) {
        names.push_back(record_[str_cat(key, '.', i)]);
      } else {
        record_[str_cat(key, '.', i)] = names[i];
      }
    }
  }
  void operator()(const std::string& key, Properties& properties) {
    const std::string prefix = key + '.';
    for (const auto& [name, text] : properties) record_[prefix + name] = text;
    for (auto entry = record_.lower_bound(prefix); entry != record_.end() && entry->first.starts_with(prefix);
         ++entry)
      properties.emplace(entry->first.substr(prefix.size()), entry->second);
  }
  void operator()(const std::string& key, Schema& schema) {
    std::string json = type_to_json(Type::structure(schema));
    (*this)(key, json);
    if (reading_) schema = type_from_json(json).fields();
  }
  void operator()(const std::string& key, TextContext& context) {
    (*this)(key + "_database", context.database);
    (*this)(key + "_settings", context.settings);
  }

 private:
  Properties& record_;
  bool reading_;
};

void copy_fields(RecordCopier copy, DatabaseDefinition& database) {
  copy("name", database.name);
  copy("comment", database.comment);
  copy("location", database.location);
  copy("collation", database.collation);
  copy("properties", database.properties);
}

void copy_fields(RecordCopier copy, TableDefinition& table) {
  copy("database", table.database);
  copy("name", table.name);
  copy("kind", table.kind);
  copy("schema", table.schema);
  copy("comment", table.comment);
  copy("collation", table.collation);
  copy("properties", table.properties);
  copy("created", table.created_micros);
  copy("provider", table.provider);
  copy("location", table.location);
  copy("options", table.options);
  copy("partition_columns", table.partition_columns);
  copy("cluster_columns", table.cluster_columns);
  copy("bucket_columns", table.bucket_columns);
  copy("sort_columns", table.sort_columns);
  copy("buckets", table.buckets);
  copy("backfilled_columns", table.backfilled_columns);
  copy("statistics", table.statistics);
  copy("text", table.text);
  copy("context", table.context);
  copy("schema_mode", table.schema_mode);
  copy("query_columns", table.query_columns);
}

void copy_fields(RecordCopier copy, PartitionDefinition& partition) {
  copy("name", partition.name);
  copy("location", partition.location);
  copy("created", partition.created_micros);
  copy("statistics", partition.statistics);
}

void copy_fields(RecordCopier copy, RoutineDefinition& routine) {
  copy("database", routine.database);
  copy("name", routine.name);
  copy("parameters", routine.parameters);
  copy("gives_table", routine.gives_table);
  copy("results", routine.results);
  copy("text", routine.text);
  copy("is_query", routine.is_query);
  copy("comment", routine.comment);
  copy("collation", routine.collation);
  copy("deterministic", routine.deterministic);
  copy("reads_data", routine.reads_data);
  copy("context", routine.context);
  copy("created", routine.created_micros);
}
}  // namespace

template <class Definition>
Properties to_record(Definition definition) {
  Properties record;
  copy_fields({record, false}, definition);
  return record;
}

template <class Definition>
Definition from_record(Properties record) {
  Definition definition;
  copy_fields({record, true}, definition);
  return definition;
}

template Properties to_record(DatabaseDefinition);
template Properties to_record(TableDefinition);
template Properties to_record(PartitionDefinition);
template Properties to_record(RoutineDefinition);
template DatabaseDefinition from_record(Properties);
template TableDefinition from_record(Properties);
template PartitionDefinition from_record(Properties);
template RoutineDefinition from_record(Properties);
}  // namespace skiff
