#include "sources/staged_objects.h"

#include <algorithm>
#include <mutex>
#include <ranges>
#include <set>
#include <system_error>

#include "errors/spark_error.h"
#include "storage/objects/upload_output.h"
#include "storage/parallel_calls.h"

namespace skiff {
namespace {
constexpr std::string_view kNotePrefix = "._publishing-";
/// A note holds texts that each end in a zero byte: this, then `+` or `-` and a path below its folder.
constexpr std::string_view kNoteVersion = "skiff-objects-1";

using Paths = std::vector<std::string>;

struct Note {
  Paths added;
  Paths dropped;
};

std::optional<Note> read_note(const Storage& storage, const FileStatus& file) try {
  const Buffer bytes = storage.open_known(file)->read(0, file.size);
  const auto texts = std::string_view(bytes.as<char>(), file.size) | std::views::split('\0') |
                     std::ranges::to<std::vector<std::string>>();
  if (texts.empty() || texts[0] != kNoteVersion) {
    throw std::system_error(std::make_error_code(std::errc::bad_message),
                            file.path + " is damaged or from a later release");
  }
  Note note;
  for (const std::string& text : texts | std::views::drop(1)) {
    if (text.size() > 1)
      (text[0] == '+' ? note.added : note.dropped)
          .push_back(str_cat(parent_folder(file.path), '/', text.substr(1)));
  }
  return note;
} catch (const std::system_error& error) {
  if (error.code() != std::errc::no_such_file_or_directory) throw;
  return std::nullopt;
}

/// What the notes in a listing hide.
struct Hidden {
  std::set<std::string> uncommitted;  ///< Added by a write that has not added all.
  std::set<std::string> outdated;     ///< To be dropped by one that has.
  Paths committed_notes;
  bool is_stale = false;  ///< A note has gone since the listing.
};

Hidden hidden_in(const Storage& storage, const std::vector<FileStatus>& listing) {
  Hidden hidden;
  std::set<std::string_view> present;
  for (const FileStatus& file : listing) {
    if (!file_name(file.path).starts_with(kNotePrefix)) continue;
    if (present.empty()) present.insert_range(listing | std::views::transform(&FileStatus::path));
    const std::optional<Note> note = read_note(storage, file);
    if (!note) {
      hidden.is_stale = true;
    } else if (std::ranges::all_of(note->added,
                                   [&](const std::string& path) { return present.contains(path); })) {
      hidden.outdated.insert_range(note->dropped);
      hidden.committed_notes.push_back(file.path);
    } else {
      hidden.uncommitted.insert_range(note->added);
    }
  }
  return hidden;
}

class StagedObjects final : public StagedFiles {
 public:
  StagedObjects(const ObjectStorage& storage, std::string folder, const std::string& unique)
      : storage_(storage),
        folder_(std::move(folder)),
        note_(str_cat(folder_, '/', kNotePrefix, unique)),
        place_(storage.place_of(folder_ + '/')) {}
  StagedObjects(const StagedObjects&) = delete;
  ~StagedObjects() override {
    call_in_parallel(files_.size(), [&](size_t i) { files_[i].upload = nullptr; }, true);
  }

  std::unique_ptr<OutputFile> create(const std::string& name) override {
    const std::shared_ptr<Upload> upload = place_.bucket->upload(place_.key + name);
    const std::scoped_lock lock(mutex_);
    files_.push_back({name, upload});
    return upload_output(upload);
  }

  bool publish_if_absent() override {
    const auto is_published = [](const FileStatus& file) { return !file_name(file.path).starts_with("._"); };
    if (const auto old = storage_.status(folder_);
        old && (!old->is_folder || std::ranges::any_of(storage_.files_below(folder_), is_published)))
      return false;
    publish({});
    return true;
  }
  void publish_beside_old() override { publish({}); }
  void publish_replacing_all() override {
    if (const auto old = storage_.status(folder_); old && !old->is_folder)
      throw unsupported(str_cat("replacing the object ", folder_, " with a folder"));
    publish(old_files([](std::string_view) { return true; }));
  }
  void publish_replacing_subfolders(const Paths& superseded) override {
    std::set<std::string_view> folders(superseded.begin(), superseded.end());
    for (const File& file : files_) {
      if (file.name.contains('/')) folders.insert(parent_folder(file.name));
    }
    publish(old_files([&](std::string_view name) {
      while (name.contains('/')) {
        if (folders.contains(name = parent_folder(name))) return true;
      }
      return false;
    }));
  }

 private:
  struct File {
    std::string name;
    std::shared_ptr<Upload> upload;
  };

  /// First finishes what killed servers have committed, since dropping one of their files would undo that.
  Paths old_files(FunctionRef<bool(std::string_view name)> is_replaced) const {
    const std::vector<FileStatus> listing = storage_.files_below(folder_);
    const Hidden hidden = hidden_in(storage_, listing);
    Paths outdated;
    Paths replaced;
    for (const FileStatus& file : listing) {
      const std::string_view name = std::string_view(file.path).substr(folder_.size() + 1);
      if (hidden.outdated.contains(file.path)) {
        outdated.push_back(file.path);
      } else if (name != "_SUCCESS" && !file_name(name).starts_with("._") &&
                 !hidden.uncommitted.contains(file.path) && is_replaced(name)) {
        replaced.push_back(file.path);
      }
    }
    storage_.remove(outdated);
    storage_.remove(hidden.committed_notes);
    return replaced;
  }

  /// The last file only marks success.
  void publish(const Paths& dropped) {
    Paths added;
    for (const File& file : files_ | std::views::take(files_.size() - 1))
      added.push_back(str_cat(folder_, '/', file.name));
    const bool needs_note = added.size() + dropped.size() > 1;
    if (needs_note) write_note(added, dropped);
    try {
      call_in_parallel(added.size(), [&](size_t i) { files_[i].upload->publish(); }, true);
    } catch (const std::system_error&) {
      storage_.remove(added);
      if (needs_note) storage_.remove({&note_, 1});
      throw;
    }
    storage_.remove(dropped);
    if (needs_note) storage_.remove({&note_, 1});
    files_.back().upload->publish();
  }

  void write_note(const Paths& added, const Paths& dropped) const {
    std::string text = str_cat(kNoteVersion, '\0');
    for (const std::string& path : added) text += str_cat('+', path.substr(folder_.size() + 1), '\0');
    for (const std::string& path : dropped) text += str_cat('-', path.substr(folder_.size() + 1), '\0');
    // Its name is unique, so if it exists, a request has been repeated.
    std::ignore = place_.bucket->create(str_cat(place_.key, file_name(note_)), text);
  }

  const ObjectStorage& storage_;
  std::string folder_;
  std::string note_;
  ObjectStorage::Place place_;  ///< Its key ends in a slash, or is empty.
  std::mutex mutex_;
  std::vector<File> files_;
};
}  // namespace

std::unique_ptr<StagedFiles> stage_objects(const ObjectStorage& storage, const std::string& folder,
                                           const std::string& unique) {
  return std::make_unique<StagedObjects>(storage, folder, unique);
}

std::vector<FileStatus> published_objects(const ObjectStorage& storage, const std::string& folder) {
  constexpr int kMostListings = 5;
  for (int listings = 1;; ++listings) {
    std::vector<FileStatus> listing = storage.files_below(folder);
    const Hidden hidden = hidden_in(storage, listing);
    if (hidden.is_stale && listings < kMostListings) continue;
    std::erase_if(listing, [&](const FileStatus& file) {
      return hidden.uncommitted.contains(file.path) || hidden.outdated.contains(file.path);
    });
    return listing;
  }
}
}  // namespace skiff
