#pragma once
#include <cstring>

#include "functions/collection/rows.h"

// Aggregates whose state for a group is an object of any size, such as a sketch.
namespace skiff {
class GroupState {
 public:
  virtual ~GroupState() = default;
  /// The row's decimals are not narrow.
  virtual void add(const Row& row) = 0;
  /// Is called in place of `add` for a row whose first argument is null.
  virtual void add_null() {}
  virtual std::string save() = 0;
  /// Takes in what `save` gave.
  virtual void merge(std::string_view saved) = 0;
  /// Appends one row. More may be added afterwards.
  virtual void finish(VectorBuilder& out) = 0;
  virtual size_t bytes() const = 0;
};

/// As in Spark, a result always comes from a state that others were merged into, which shapes an estimate.
AggregateFunction aggregate_by_state(Signature signature, std::function<std::unique_ptr<GroupState>()> make);

/// The same for groups that each start as a copy of `empty`.
template <class State>
AggregateFunction aggregate_from(Signature signature, State empty) {
  return aggregate_by_state(std::move(signature),
                            [empty = std::move(empty)] { return std::make_unique<State>(empty); });
}

/// Appends values as they lie in memory, which is little-endian.
template <class... Values>
void put_bytes(std::string& out, const Values&... values) {
  (out.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
}
template <class T>
void put_all(std::string& out, const std::vector<T>& values) {
  if (!values.empty()) out.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

/// Reads what those wrote. Bytes that end too soon, or fail `require`, throw `condition`.
class StateReader {
 public:
  explicit StateReader(std::string_view bytes, std::string_view condition = "INTERNAL_ERROR")
      : rest_(bytes), condition_(condition) {}

  void require(bool holds) const;
  std::string_view take(size_t bytes);
  size_t left() const { return rest_.size(); }
  template <class T>
  T next() {
    T value;
    std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
    return value;
  }
  template <class T>
  std::vector<T> several(size_t count) {
    const std::string_view bytes = take(count * sizeof(T));
    std::vector<T> values(count);
    if (count > 0) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }
  template <class T>
  std::vector<T> rest() {
    return several<T>(left() / sizeof(T));
  }

 private:
  std::string_view rest_;
  std::string_view condition_;
};

/// Any number, date or interval as a double; a decimal is scaled.
double real_of(const Cell& cell);
/// The reverse, which cuts off a fraction that the type cannot hold.
void append_real(VectorBuilder& out, const Type& type, double value);
}  // namespace skiff
