#include "connect/request_text.h"

#include <spark/connect/base.pb.h>

#include "connect/proto.h"

namespace skiff {
namespace {
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

/// Of a longer chain, the last ones are shown.
constexpr size_t kMaxSteps = 40;

/// `show_string` as `showString`.
std::string camel_case(const Message& message, int field_number) {
  const FieldDescriptor* field = message.GetDescriptor()->FindFieldByNumber(field_number);
  return field ? std::string(field->camelcase_name()) : "";
}

std::string step_of(const proto::Relation& relation) {
  if (relation.has_sql()) return relation.sql().query();
  if (relation.has_with_relations()) return "";
  if (relation.has_project()) return "select";
  if (relation.has_show_string()) return "show";
  if (relation.has_catalog()) return camel_case(relation.catalog(), relation.catalog().cat_type_case());
  if (relation.read().has_named_table())
    return str_cat("table ", relation.read().named_table().unparsed_identifier());
  if (const auto& source = relation.read().data_source(); relation.has_read())
    return str_cat("read ", source.format(), source.paths().empty() ? "" : " " + source.paths(0));
  return camel_case(relation, relation.rel_type_case());
}

std::string step_of(const proto::Command& command) {
  if (command.has_sql_command()) return "";
  if (const auto& write = command.write_operation(); command.has_write_operation())
    return str_cat("write ", write.source(), ' ',
                   write.has_path() ? write.path() : write.table().table_name());
  return camel_case(command, command.command_type_case());
}

/// A string beside a column with a secret's name, or a cipher's key. The optimizer may part it from both.
void note_secrets(const proto::Expression& expression, Secrets& secrets) {
  if (expression.has_alias()) note_secrets(expression.alias().expr(), secrets);
  if (expression.has_cast()) note_secrets(expression.cast().expr(), secrets);
  if (expression.has_expression_string()) secrets.note_in(expression.expression_string().expression());
  const auto& call = expression.unresolved_function();
  for (const proto::Expression& argument : call.arguments()) note_secrets(argument, secrets);
  if (call.arguments_size() < 2 || !call.arguments(1).literal().has_string()) return;
  secrets.note(call.function_name().contains("aes_")
                   ? "secret"
                   : call.arguments(0).unresolved_attribute().unparsed_identifier(),
               call.arguments(1).literal().string());
}

/// Goes by reflection, so that it finds the inputs and options of every kind of relation and command.
class RequestWalk {
 public:
  explicit RequestWalk(Secrets& secrets) : secrets_(secrets) {}

  void visit(const Message& message) {
    const auto* type = message.GetDescriptor();
    if (type == proto::DataType::descriptor()) return;
    if (type == proto::Expression::descriptor())
      return note_secrets(static_cast<const proto::Expression&>(message), secrets_);
    const auto& reflection = *message.GetReflection();
    if (type->map_key() && type->map_value()->type() == FieldDescriptor::TYPE_STRING) {
      secrets_.note(reflection.GetString(message, type->map_key()),
                    reflection.GetString(message, type->map_value()));
    }
    std::vector<const FieldDescriptor*> fields;
    reflection.ListFields(message, &fields);
    for (const FieldDescriptor* field : fields) {
      if (field->type() != FieldDescriptor::TYPE_MESSAGE) continue;
      if (!field->is_repeated()) visit(reflection.GetMessage(message, field));
      for (int i = 0; field->is_repeated() && i < reflection.FieldSize(message, field); ++i)
        visit(reflection.GetRepeatedMessage(message, field, i));
    }
    if (type == proto::Relation::descriptor()) add(step_of(static_cast<const proto::Relation&>(message)));
    if (type == proto::Command::descriptor()) add(step_of(static_cast<const proto::Command&>(message)));
    if (type == proto::AnalyzePlanRequest::descriptor())
      add(camel_case(message, static_cast<const proto::AnalyzePlanRequest&>(message).analyze_case()));
  }

  std::string text() const {
    const size_t left_out = steps_.size() - std::min(steps_.size(), kMaxSteps);
    return str_cat(left_out > 0 ? str_cat(left_out, " steps → ") : "",
                   str_join(std::span(steps_).subspan(left_out), " → ", std::identity()));
  }

 private:
  void add(std::string step) {
    secrets_.note_in(step);
    if (!step.empty()) steps_.push_back(std::move(step));
  }

  Secrets& secrets_;
  std::vector<std::string> steps_;
};
}  // namespace

std::string request_text(const Message& request, Secrets& secrets) {
  RequestWalk walk(secrets);
  walk.visit(request);
  return walk.text();
}
}  // namespace skiff
