#include "codecs/json/quick_reader.h"

#include <algorithm>
#include <unordered_map>

#include "codecs/byte_masks.h"
#include "codecs/quick_scalars.h"

namespace skiff {
namespace {
using enum TypeId;

constexpr int kDeepestQuickValue = 64;
constexpr ptrdiff_t kLongestQuickNumber = 100;
/// An object remembers the names of this many members that are no fields.
constexpr size_t kMostOtherMembers = 4096;

struct QuickMember;

/// A type with what has been learnt of its objects.
struct QuickShape {
  explicit QuickShape(const Type& source);

  Type type;
  /// A struct's fields, then other members that have been met; or an array's element.
  std::vector<QuickMember> members;
  size_t fields;
  std::unordered_map<std::string, uint32_t> places;
  uint32_t first = 0;
};

struct QuickMember {
  QuickShape shape;
  std::string key;         ///< The name in quotes, if it needs no escape.
  uint32_t follower = 0;   ///< The member that came after it last time.
  uint64_t last_seen = 0;  ///< The number of that object.
};

QuickShape::QuickShape(const Type& source) : type(source), fields(source.fields().size()) {
  members.reserve(fields);
  for (const Field& field : type.fields()) {
    const bool is_plain = find_special(field.name.data(), field.name.data() + field.name.size(), ' ', '"',
                                       '\\') == field.name.data() + field.name.size();
    const auto follower = static_cast<uint32_t>(members.size() + 1);
    members.push_back({QuickShape(field.type), is_plain ? '"' + field.name + '"' : "", follower});
  }
}

/// What is appended once the whole record has proved good.
struct Step {
  enum class Kind : uint8_t { kByte, kInt, kLong, kWide, kString, kNull, kClose };
  VectorBuilder* out;
  Kind kind;
  int64_t number;  ///< A slot's bits, or a string's size.
  const char* text;
};
}  // namespace

/// Each `read` takes where a value begins and returns its end, or null to give up. A record ends in a brace,
/// which stops every scan but those of strings and objects. `out` is null if nothing is to be appended.
class QuickJsonReader::Pass {
 public:
  Pass(const Type& row, const JsonOptions& options)
      : root_(row), options_(options), document_(options.syntax) {}

  bool read_record(std::string_view record, VectorBuilder* out) {
    // After a run of failures, records are tried only now and then.
    if (failures_ > kPatience && ++failures_ % kPatience != 0) return false;
    while (record.ends_with(' ')) record.remove_suffix(1);
    end_ = record.end();
    is_inferring_ = out == nullptr;
    step_count_ = 0;
    unescaped_.clear();
    const bool good = record.starts_with('{') && record.ends_with('}') &&
                      read_object(record.data(), root_, out, 0) != nullptr;
    failures_ = good ? 0 : failures_ + 1;
    if (good) append_steps();
    return good;
  }

 private:
  using enum Step::Kind;
  static constexpr uint32_t kPatience = 16;

  void add(VectorBuilder* out, Step::Kind kind, int64_t number = 0, const char* text = nullptr) {
    if (out == nullptr) return;
    if (step_count_ == steps_.size()) steps_.resize((2 * step_count_) + 16);
    steps_[step_count_++] = {out, kind, number, text};
  }

  void append_steps() const {
    for (const Step& step : std::span(steps_).first(step_count_)) {
      const auto size = static_cast<uint32_t>(step.number);
      if (step.kind == kLong) {
        step.out->append_slot(step.number);
      } else if (step.kind == kString && size <= StringView::kInlineSize) {
        step.out->append_slot(StringView::padded(step.text, size));
      } else if (step.kind == kString) {
        step.out->append_string({step.text, size});
      } else if (step.kind == kInt) {
        step.out->append_slot(static_cast<int32_t>(step.number));
      } else if (step.kind == kByte) {
        step.out->append_slot(static_cast<int8_t>(step.number));
      } else if (step.kind == kWide) {
        step.out->append_slot(Int128{step.number});
      } else {
        step.kind == kNull ? step.out->append_null() : step.out->close_row();
      }
    }
  }

  static const char* skip_space(const char* next) {
    while (*next == ' ') ++next;
    return next;
  }

  static const char* read_word(const char* next, std::string_view word) {
    return std::memcmp(next, word.data(), word.size()) == 0 ? next + word.size() : nullptr;
  }

  /// The first quote, backslash or control character; at or past the record's end if it has none.
  const char* find_string_stop(const char* next) const {
    for (; next < end_; next += sizeof(Bytes16)) {
      const Bytes16 bytes = load_bytes(next);
      if (const uint64_t stops = top_bits((bytes < ' ') | (bytes == '"') | (bytes == '\\')))
        return next + std::countr_zero(stops);
    }
    return next;
  }

  const char* read_string(const char* start, std::string_view& text) {
    if (*start != '"') return nullptr;
    const char* stop = find_string_stop(start + 1);
    if (stop >= end_ || *stop != '"') return read_escaped_string(start, stop, text);
    text = {start + 1, stop};
    return stop + 1;
  }

  [[gnu::noinline]] const char* read_escaped_string(const char* start, const char* stop,
                                                    std::string_view& text) {
    while (stop < end_ && *stop == '\\') stop = find_string_stop(stop + 2);
    const JsonNode* node = stop < end_ && *stop == '"' ? document_.parse({start, stop + 1}) : nullptr;
    if (node == nullptr) return nullptr;
    // With room for the rest of the record, earlier views of it last.
    if (unescaped_.empty()) unescaped_.reserve(end_ - start + Buffer::kPadding);
    const size_t first = unescaped_.size();
    text = std::string_view(unescaped_.append(node->text)).substr(first);
    return stop + 1;
  }

  /// What follows the digits is for the caller to judge.
  template <class T>
  const char* read_integer(const char* next, VectorBuilder* out, Step::Kind kind) {
    const bool negative = *next == '-';
    const char* first = next += negative ? 1 : 0;
    uint64_t digits = 0;
    take_digit_run(next, end_, digits);
    const auto value = static_cast<int64_t>(negative ? 0 - digits : digits);
    if (next == first || next - first > 18 || (*first == '0' && next - first > 1) ||
        value != static_cast<T>(value))
      return nullptr;
    add(out, kind, value);
    return next;
  }

  template <class Real, class Bits>
  const char* read_real(const char* start, VectorBuilder* out, Step::Kind kind) {
    if (out == nullptr) return skip_number(start);
    Real value = 0;
    const auto result = fast_float::from_chars(start, end_, value, fast_float::chars_format::json);
    // The integer -0 has no sign.
    if (result.ec != std::errc{} || result.ptr - start > kLongestQuickNumber || (*start == '-' && value == 0))
      return nullptr;
    add(out, kind, std::bit_cast<Bits>(value));
    return result.ptr;
  }

  static const char* skip_digits(const char* start) {
    const char* next = start;
    while (static_cast<uint8_t>(*next - '0') < 10) ++next;
    return next == start ? nullptr : next;
  }

  static const char* skip_number(const char* start) {
    const char* next = start + (*start == '-' ? 1 : 0);
    next = *next == '0' ? next + 1 : skip_digits(next);
    if (next != nullptr && *next == '.') next = skip_digits(next + 1);
    if (next != nullptr && (*next | ' ') == 'e')
      next = skip_digits(next + (next[1] == '+' || next[1] == '-' ? 2 : 1));
    return next != nullptr && next - start <= kLongestQuickNumber ? next : nullptr;
  }

  const char* read_decimal(const char* start, const Type& type, VectorBuilder* out) {
    const char* end = is_inferring_ ? nullptr : skip_number(start);
    const auto value = end ? quick_decimal({start, end}, type.precision(), type.scale()) : std::nullopt;
    if (value) add(out, type.precision() <= Type::kMaxNarrowPrecision ? kLong : kWide, *value);
    return value ? end : nullptr;
  }

  const char* read_datetime(const char* start, TypeId id, VectorBuilder* out) {
    std::string_view text;
    const char* end = read_string(start, text);
    std::optional<int64_t> value;
    if (id == kDate && !options_.date.parse) value = quick_date(text);
    if (id == kTimestamp && !options_.timestamp.parse) value = quick_timestamp(text, options_.zone);
    if (id == kTimestampNtz && !options_.timestamp_ntz.parse) value = quick_timestamp(text, nullptr);
    if (value) add(out, id == kDate ? kInt : kLong, *value);
    return value ? end : nullptr;
  }

  [[gnu::always_inline]] const char* read_value(const char* next, QuickShape& shape, VectorBuilder* out,
                                                int depth) {
    if (*next == 'n' && !shape.type.is(kVariant)) {
      add(out, Step::Kind::kNull);
      return read_word(next, "null");
    }
    switch (shape.type.id()) {
      case TypeId::kLong:
        return read_integer<int64_t>(next, out, kLong);
      case TypeId::kInt:
        return read_integer<int32_t>(next, out, kInt);
      case kDouble:
        return read_real<double, int64_t>(next, out, kLong);
      case kFloat:
        return read_real<float, int32_t>(next, out, kInt);
      case kDecimal:
        return read_decimal(next, shape.type, out);
      case kBoolean:
        add(out, kByte, *next == 't' ? 1 : 0);
        return *next == 't' ? read_word(next, "true") : read_word(next, "false");
      case TypeId::kString: {
        if (is_inferring_) return skip_value(next, depth);
        std::string_view text;
        next = read_string(next, text);
        add(out, kString, std::ssize(text), text.data());
        return next;
      }
      case kDate:
      case kTimestamp:
      case kTimestampNtz:
        return read_datetime(next, shape.type.id(), out);
      case kStruct:
        return *next == '{' ? read_object(next, shape, out, depth + 1) : nullptr;
      case kArray:
        return *next == '[' ? read_array(next, shape.members[0].shape, out, depth + 1) : nullptr;
      default:
        return nullptr;
    }
  }

  /// `read_item` reads one element or member.
  template <class ReadItem>
  [[gnu::always_inline]] const char* read_items(const char* next, char closer, int depth,
                                                const ReadItem& read_item) {
    if (depth > kDeepestQuickValue) return nullptr;
    next = skip_space(next + 1);
    if (*next == closer) return next + 1;
    for (;; next = skip_space(next + 1)) {
      next = read_item(next);
      if (next == nullptr || next >= end_) return nullptr;
      next = skip_space(next);
      if (*next != ',') return *next == closer ? next + 1 : nullptr;
    }
  }

  static const char* skip_colon(const char* next) {
    if (next == nullptr) return nullptr;
    next = skip_space(next);
    return *next == ':' ? skip_space(next + 1) : nullptr;
  }

  const char* skip_value(const char* next, int depth) {
    std::string_view text;
    if (*next == '"') return read_string(next, text);
    if (*next == 'n') return read_word(next, "null");
    if (*next == 't' || *next == 'f')
      return *next == 't' ? read_word(next, "true") : read_word(next, "false");
    if (*next != '[' && *next != '{') return skip_number(next);
    const bool is_object = *next == '{';
    return read_items(next, is_object ? '}' : ']', depth + 1, [&](const char* item) {
      if (is_object) item = skip_colon(read_string(item, text));
      return item ? skip_value(item, depth + 1) : nullptr;
    });
  }

  const char* read_array(const char* next, QuickShape& element, VectorBuilder* out, int depth) {
    VectorBuilder* items = out ? &out->child() : nullptr;
    next = read_items(next, ']', depth,
                      [&](const char* item) { return read_value(item, element, items, depth); });
    add(out, kClose);
    return next;
  }

  bool has_key(const char* next, const std::string& key) const {
    if (key.empty() || std::cmp_greater(key.size(), end_ - next)) return false;
    if (key.size() >= sizeof(Bytes16)) return std::memcmp(next, key.data(), key.size()) == 0;
    // A string has room for 16 bytes, however short it is.
    return std::cmp_greater_equal(std::countr_one(top_bits(load_bytes(next) == load_bytes(key.data()))),
                                  key.size());
  }

  /// Reads a name that was not expected, and sets its place; the number of members if it has none.
  [[gnu::noinline]] const char* find_member(const char* start, QuickShape& shape, uint32_t& place) {
    std::string_view name;
    const char* end = read_string(start, name);
    if (end == nullptr) return nullptr;
    if (shape.places.empty()) {
      for (uint32_t field = 0; field < shape.fields; ++field)
        shape.places[shape.type.fields()[field].name] = field;
    }
    place = static_cast<uint32_t>(shape.members.size());
    if (const auto found = shape.places.find(std::string(name)); found != shape.places.end()) {
      place = found->second;
    } else if (place < shape.fields + kMostOtherMembers && end - start < 256) {
      shape.places.emplace(name, place);
      shape.members.push_back({QuickShape(TypeId::kNull), std::string(start, end)});
    }
    return end;
  }

  const char* read_object(const char* next, QuickShape& shape, VectorBuilder* out, int depth) {
    const uint64_t object = ++objects_;
    size_t fields = 0;
    uint32_t previous = UINT32_MAX;
    const auto expected = [&]() -> uint32_t& {
      return previous < shape.members.size() ? shape.members[previous].follower : shape.first;
    };
    next = read_items(next, '}', depth, [&](const char* item) -> const char* {
      uint32_t place = expected();
      if (place < shape.members.size() && has_key(item, shape.members[place].key)) {
        item += shape.members[place].key.size();
      } else if (const uint32_t later = place < shape.members.size() ? shape.members[place].follower : place;
                 later < shape.members.size() && has_key(item, shape.members[later].key)) {
        item += shape.members[place = later].key.size();  // Writers leave out a member that is null.
      } else {
        item = find_member(item, shape, place);
        expected() = place;
      }
      item = skip_colon(item);
      if (item == nullptr) return nullptr;
      previous = place;
      if (place >= shape.fields) return is_inferring_ ? nullptr : skip_value(item, depth);
      QuickMember& member = shape.members[place];
      if (std::exchange(member.last_seen, object) == object) return nullptr;
      ++fields;
      return read_value(item, member.shape, out ? &out->child(place) : nullptr, depth);
    });
    for (size_t place = 0; out != nullptr && fields < shape.fields && place < shape.fields; ++place) {
      if (shape.members[place].last_seen != object) add(&out->child(place), Step::Kind::kNull);
    }
    add(out, kClose);
    return next;
  }

  QuickShape root_;
  const JsonOptions& options_;
  JsonDocument document_;
  const char* end_ = nullptr;
  bool is_inferring_ = false;
  uint32_t failures_ = 0;
  uint64_t objects_ = 0;
  std::vector<Step> steps_;
  size_t step_count_ = 0;
  std::string unescaped_;
};

QuickJsonReader::QuickJsonReader(const Type& row, const JsonOptions& options)
    : pass_(std::make_unique<Pass>(row, options)) {}
QuickJsonReader::~QuickJsonReader() = default;

bool QuickJsonReader::read(std::string_view record, VectorBuilder& out) {
  return pass_->read_record(record, &out);
}
bool QuickJsonReader::covers(std::string_view record) { return pass_->read_record(record, nullptr); }
}  // namespace skiff
