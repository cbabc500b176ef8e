#include "formats/xml/xml_rows.h"

namespace skiff {
namespace {
class XmlRows final : public RecordSource {
 public:
  XmlRows(RecordInput input, std::string row_tag) : input_(std::move(input)), tag_(std::move(row_tag)) {}

  std::optional<std::string_view> next() override {
    for (;; next_ = 0) {
      if (const auto row = find_row()) return row;
      if (!input_.advance(next_)) break;
    }
    // A row that the file leaves open is a bad record.
    const std::string_view rest = input_.text().substr(std::exchange(next_, input_.text().size()));
    return rest.starts_with('<') && names_row(rest.substr(1)) ? std::optional(rest) : std::nullopt;
  }

 private:
  static constexpr size_t kNone = std::string_view::npos;

  bool names_row(std::string_view text) const {
    return text.starts_with(tag_) && text.size() > tag_.size() &&
           std::string_view(">/ \t\r\n").contains(text[tag_.size()]);
  }

  /// The size of the tag, comment or the like that `text` begins with; kNone if its end is not there.
  static size_t markup_size(std::string_view text) {
    constexpr std::pair<std::string_view, std::string_view> kVerbatim[] = {
        {"<![CDATA[", "]]>"}, {"<!--", "-->"}, {"<?", "?>"}};
    for (const auto& [opening, closing] : kVerbatim) {
      if (text.size() < 2 || text[1] != opening[1] || !text.starts_with(opening)) continue;
      const size_t end = text.find(closing, opening.size());
      return end == kNone ? kNone : end + closing.size();
    }
    char quote = 0;
    for (size_t i = 1; i < text.size(); ++i) {
      if (text[i] == '<') return i;
      if (text[i] == '>' && quote == 0) return i + 1;
      if ((text[i] == '"' || text[i] == '\'') && (quote == 0 || quote == text[i]))
        quote = quote == 0 ? text[i] : '\0';
    }
    return kNone;
  }

  /// If the block has no further whole row, leaves `next_` at what must be read again.
  std::optional<std::string_view> find_row() {
    const std::string_view text = input_.text();
    size_t depth = 0;
    for (size_t at = next_;;) {
      at = std::min(text.find('<', at), text.size());
      if (depth == 0) next_ = at;
      const size_t size = markup_size(text.substr(at));
      if (size == kNone) return std::nullopt;
      const std::string_view tag = text.substr(at, size);
      at += size;
      if (names_row(tag.substr(1))) {
        depth += tag.ends_with("/>") ? 0 : 1;
      } else if (depth > 0 && tag.starts_with("</") && names_row(tag.substr(2))) {
        --depth;
      } else {
        continue;
      }
      if (depth == 0) return text.substr(0, at).substr(std::exchange(next_, at));
    }
  }

  RecordInput input_;
  std::string tag_;
  size_t next_ = 0;
};
}  // namespace

std::unique_ptr<RecordSource> read_xml_rows(RecordInput input, std::string row_tag) {
  return std::make_unique<XmlRows>(std::move(input), std::move(row_tag));
}
}  // namespace skiff
