#include "connect/handlers.h"
#include "session/known_settings.h"

namespace skiff {
void configure(ClientSession& client, const proto::ConfigRequest& request, proto::ConfigResponse& response) {
  using Action = proto::ConfigRequest::Operation;
  const Action& action = request.operation();
  Settings& settings = client.session.settings;
  const SettingValues values = settings.values();
  const auto answer = [&](const std::string& key, const std::optional<std::string>& value) {
    proto::KeyValue& pair = *response.add_pairs();
    pair.set_key(key);
    if (value) pair.set_value(*value);
  };
  switch (action.op_type_case()) {
    case Action::kSet:
      // Even a silent set fails for a refused setting: the program would go on to get other answers.
      for (const auto& pair : action.set().pairs()) settings.set(pair.key(), pair.value());
      break;
    case Action::kUnset:
      for (const std::string& key : action.unset().keys()) {
        if (!key.empty()) settings.unset(key);
      }
      break;
    case Action::kGet:
      for (const std::string& key : action.get().keys()) {
        const auto value = setting_value(values, key);
        if (!value)
          throw SparkError(ErrorKind::kNoSuchElement, "SQL_CONF_NOT_FOUND",
                           str_cat("The setting ", key, " is not set."));
        answer(key, value);
      }
      break;
    case Action::kGetOption:
      for (const std::string& key : action.get_option().keys()) answer(key, setting_value(values, key));
      break;
    case Action::kGetWithDefault:
      for (const auto& pair : action.get_with_default().pairs()) {
        const auto found = values.find(pair.key());
        if (found != values.end()) {
          answer(pair.key(), found->second);
        } else {
          *response.add_pairs() = pair;
        }
      }
      break;
    case Action::kGetAll:
      for (const auto& [key, value] : values) {
        if (key.starts_with(action.get_all().prefix()))
          answer(key.substr(action.get_all().prefix().size()), value);
      }
      break;
    case Action::kIsModifiable:
      for (const std::string& key : action.is_modifiable().keys()) {
        const KnownSetting* known = find_known_setting(key);
        answer(key, known && known->accepts != Accepts::kOnlyDefault ? "true" : "false");
      }
      break;
    default:
      throw invalid_plan("The Config request has no operation.");
  }
}
}  // namespace skiff
