#include "udf/embedded_calls.h"

#include <algorithm>

#include "vector/builder.h"

namespace skiff {
namespace {
constexpr size_t kFewArguments = 8;

bool is_plain(const Type& type) {
  return type.is_integral() || type.is(TypeId::kBoolean) || type.is(TypeId::kFloat) ||
         type.is(TypeId::kDouble) || type.is(TypeId::kString);
}

template <class T>
bool append_integer(VectorBuilder& column, int64_t number) {
  if (std::in_range<T>(number)) column.append_slot(static_cast<T>(number));
  return std::in_range<T>(number);
}
}  // namespace

bool EmbeddedCalls::suit(const Exprs& calls) {
  return std::ranges::all_of(calls, [](const ExprPtr& expr) {
    const PythonCall& call = *expr->as<PythonCall>();
    return call.function.takes_rows() && is_plain(call.function.type) &&
           std::ranges::all_of(call.arguments,
                               [](const ExprPtr& argument) { return is_plain(argument->type); });
  });
}

EmbeddedCalls::EmbeddedCalls(Exprs calls, const std::string& description, const std::string& artifacts)
    : calls_(std::move(calls)) {
  const Reference module = own(python_.import("skiff.embedded.calls"));
  describe_ = own(python_.attribute(module.get(), "describe"));
  std::vector<Reference> arguments;
  const auto add = [&](const std::string& bytes) {
    arguments.push_back(own(python_.from_bytes(bytes.data(), std::ssize(bytes))));
  };
  add(artifacts);
  add(description);
  for (const ExprPtr& expr : calls_) add(expr->as<PythonCall>()->function.command);
  const Reference pairs = call(own(python_.attribute(module.get(), "load")), arguments);
  for (ptrdiff_t index = 0; pairs.get() != python_.none && index < std::ssize(calls_); ++index) {
    const Reference pair = own(python_.item(pairs.get(), index));
    functions_.push_back({own(python_.item(pair.get(), 0)), own(python_.item(pair.get(), 1))});
  }
}

EmbeddedCalls::Reference EmbeddedCalls::own(LibPython::Object* object) const {
  if (object) return {object, {&python_}};
  const Reference error(python_.take_exception(), {&python_});
  LibPython::Object* const argument = error.get();
  const Reference text(
      describe_ ? python_.call(describe_.get(), &argument, 1, nullptr) : python_.repr(argument), {&python_});
  if (!text) python_.drop_reference(python_.take_exception());
  throw python_exception(text ? text_of(text) : "The function was interrupted.");
}

EmbeddedCalls::Reference EmbeddedCalls::call(const Reference& function,
                                             std::span<const Reference> arguments) const {
  std::array<LibPython::Object*, kFewArguments> few{};
  std::vector<LibPython::Object*> many(arguments.size() > kFewArguments ? arguments.size() : 0);
  LibPython::Object** objects = many.empty() ? few.data() : many.data();
  std::ranges::transform(arguments, objects, &Reference::get);
  return own(python_.call(function.get(), objects, arguments.size(), nullptr));
}

std::string_view EmbeddedCalls::text_of(const Reference& text) const {
  ptrdiff_t size = 0;
  const char* bytes = python_.to_text(text.get(), &size);
  if (!bytes) own(nullptr);
  return {bytes, static_cast<size_t>(size)};
}

EmbeddedCalls::Reference EmbeddedCalls::to_python(const Vector& vector, RowIndex row) const {
  const Vector& flat = vector.flat();
  const RowIndex at = vector.flat_row(row);
  if (flat.is_null(at)) {
    python_.add_reference(python_.none);
    return own(python_.none);
  }
  switch (flat.type.id()) {
    case TypeId::kBoolean:
      return own(python_.from_bool(flat.data<uint8_t>()[at]));
    case TypeId::kByte:
      return own(python_.from_long(flat.data<int8_t>()[at]));
    case TypeId::kShort:
      return own(python_.from_long(flat.data<int16_t>()[at]));
    case TypeId::kInt:
      return own(python_.from_long(flat.data<int32_t>()[at]));
    case TypeId::kLong:
      return own(python_.from_long(flat.data<int64_t>()[at]));
    case TypeId::kFloat:
      return own(python_.from_double(flat.data<float>()[at]));
    case TypeId::kDouble:
      return own(python_.from_double(flat.data<double>()[at]));
    default:
      const StringView& text = flat.data<StringView>()[at];
      return own(python_.from_text(text.data(), text.size(), "replace"));
  }
}

bool EmbeddedCalls::append(VectorBuilder& column, TypeId type, const Reference& value) const {
  const Reference given = own(python_.type_of(value.get()));
  if (value.get() == python_.none) {
    column.append_null();
  } else if (type == TypeId::kString && given.get() == python_.text_type) {
    column.append_string(text_of(value));
  } else if (type == TypeId::kBoolean && given.get() == python_.bool_type) {
    column.append_slot<int8_t>(value.get() == python_.true_value ? 1 : 0);
  } else if (type == TypeId::kDouble && given.get() == python_.double_type) {
    column.append_slot(python_.to_double(value.get()));
  } else if (type == TypeId::kFloat && given.get() == python_.double_type) {
    column.append_slot(static_cast<float>(python_.to_double(value.get())));
  } else {
    int overflows = 1;
    const int64_t number = given.get() == python_.long_type ? python_.to_long(value.get(), &overflows) : 0;
    return overflows == 0 && ((type == TypeId::kLong && append_integer<int64_t>(column, number)) ||
                              (type == TypeId::kInt && append_integer<int32_t>(column, number)) ||
                              (type == TypeId::kShort && append_integer<int16_t>(column, number)) ||
                              (type == TypeId::kByte && append_integer<int8_t>(column, number)));
  }
  return true;
}

Batch EmbeddedCalls::run(const Batch& arguments, const std::atomic<bool>& stopped) const {
  Batch results{.rows = arguments.rows};
  size_t first = 0;
  for (size_t index = 0; index < calls_.size(); ++index) {
    const PythonCall& written = *calls_[index]->as<PythonCall>();
    const TypeId type = written.function.type.id();
    VectorBuilder column(written.function.type, arguments.rows);
    std::vector<Reference> values(written.arguments.size());
    for (RowIndex row = 0; row < arguments.rows; ++row) {
      if (stopped.load(std::memory_order_relaxed)) throw python_exception("The function was interrupted.");
      for (size_t i = 0; i < values.size(); ++i) values[i] = to_python(*arguments.columns[first + i], row);
      const Reference result = call(functions_[index].call, values);
      if (!append(column, type, result))
        SKIFF_CHECK(append(column, type, call(functions_[index].fit, {&result, 1})));
    }
    first += values.size();
    results.columns.push_back(column.finish());
  }
  return results;
}
}  // namespace skiff
