#include "sources/publication.h"

#include <ranges>
#include <system_error>

#include "errors/spark_error.h"

namespace skiff {
namespace {
using Kind = PublicationStep::Kind;
/// It holds texts that each end in a zero byte: the version, the staging folder, then three for each step.
constexpr std::string_view kJournal = "/._publishing";
constexpr std::string_view kJournalVersion = "skiff-publication-1";

struct Publication {
  const Storage& storage;
  std::string folder;
  std::string staging;

  std::string published(const std::string& path) const { return str_cat(folder, '/', path); }
  std::string staged(const PublicationStep& step) const {
    return str_cat(folder, '/', staging, step.kind == Kind::kDrop ? "/.dropped/" : "/", step.path);
  }

  /// False if it had been made, or there is nothing to do.
  bool make(const PublicationStep& step) const {
    const std::string place = published(step.path);
    if (step.kind == Kind::kDrop) return storage.status(place) && storage.move_if_absent(place, staged(step));
    if (!storage.status(staged(step))) return false;
    if (step.kind == Kind::kReplace && storage.status(published(step.witness))) return false;
    if (storage.move_if_absent(staged(step), place)) return true;
    if (step.kind == Kind::kReplace) storage.exchange(staged(step), place);
    return step.kind == Kind::kReplace;
  }

  void undo(const PublicationStep& step) const {
    const std::string place = published(step.path);
    if (step.kind == Kind::kDrop) {
      std::ignore = storage.move_if_absent(staged(step), place);
    } else if (storage.status(staged(step))) {
      storage.exchange(staged(step), place);
    } else {
      std::ignore = storage.move_if_absent(place, staged(step));
    }
  }

  void store(const std::vector<PublicationStep>& steps) const {
    std::string text = str_cat(kJournalVersion, '\0', staging, '\0');
    for (const PublicationStep& step : steps)
      text += str_cat(static_cast<char>(step.kind), '\0', step.path, '\0', step.witness, '\0');
    const std::string draft = str_cat(published(staging), kJournal);
    const std::unique_ptr<OutputFile> file = storage.create(draft);
    file->write({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
    file->close();
    storage.sync(draft);
    if (!storage.move_if_absent(draft, str_cat(folder, kJournal)))
      throw std::system_error(std::make_error_code(std::errc::file_exists), str_cat(folder, kJournal));
  }
};

void finish_publication(const Storage& storage, const std::string& folder) {
  if (!has_unfinished_publication(storage, folder)) return;
  const std::string journal = str_cat(folder, kJournal);
  const std::unique_ptr<InputFile> file = storage.open(journal);
  const Buffer bytes = file->read(0, file->status().size);
  const auto texts = std::string_view(bytes.as<char>(), file->status().size) | std::views::split('\0') |
                     std::ranges::to<std::vector<std::string>>();
  const auto check = [&](bool holds) {
    if (holds) return;
    throw std::system_error(std::make_error_code(std::errc::bad_message),
                            journal + " is damaged or from a later release");
  };
  check(texts.size() >= 3 && texts.size() % 3 == 0 && texts[0] == kJournalVersion &&
        texts[1].starts_with("._temporary-") && !texts[1].contains('/'));
  const Publication publication{storage, folder, texts[1]};
  std::vector<PublicationStep> steps;
  const std::string inside = storage.resolve(folder) + '/';
  for (size_t i = 2; i + 3 < texts.size(); i += 3) {
    check(texts[i] == "a" || texts[i] == "r" || texts[i] == "d");
    const PublicationStep& step =
        steps.emplace_back(static_cast<Kind>(texts[i][0]), texts[i + 1], texts[i + 2]);
    // The folder may be a stranger's, and reading it must move nothing outside it.
    check(storage.resolve(publication.published(step.path)).starts_with(inside) &&
          storage.resolve(publication.staged(step)).starts_with(inside));
  }
  // Without the staged files, a step that drops would only lose rows.
  check(storage.status(publication.published(publication.staging)).has_value());
  for (const PublicationStep& step : steps) publication.make(step);
  storage.discard(journal);
  storage.discard(publication.published(publication.staging));
}
}  // namespace

void publish(const Storage& storage, const std::string& folder, const std::string& staging,
             const std::vector<PublicationStep>& steps) {
  const Publication publication{storage, folder, staging};
  publication.store(steps);
  std::vector<const PublicationStep*> made;
  try {
    for (const PublicationStep& step : steps) {
      if (publication.make(step)) made.push_back(&step);
    }
    storage.sync(folder);
  } catch (const std::system_error&) {
    for (const PublicationStep* step : std::views::reverse(made)) publication.undo(*step);
    storage.discard(str_cat(folder, kJournal));
    throw;
  }
  storage.discard(str_cat(folder, kJournal));
}

bool has_unfinished_publication(const Storage& storage, const std::string& folder) {
  return storage.status(str_cat(folder, kJournal)).has_value();
}

FolderLock lock_one_folder(const Storage& storage, const std::string& folder, LockMode mode) {
  FolderLock lock = storage.lock(folder, mode);
  if (is_remote(folder) || !has_unfinished_publication(storage, folder)) return lock;
  lock.reset();
  lock = storage.lock(folder, LockMode::kExclusive);
  finish_publication(storage, folder);
  return lock;
}

std::vector<FolderLock> lock_whole_folder(const Storage& storage, const std::string& folder, LockMode mode) {
  std::vector<FolderLock> locks;
  if (file_name(folder).contains('='))
    locks = lock_whole_folder(storage, std::string(parent_folder(folder)), LockMode::kShared);
  locks.push_back(lock_one_folder(storage, folder, mode));
  return locks;
}
}  // namespace skiff
