// Times the Parquet reader alone: CPU nanoseconds for each row of a file, for each column, when all rows
// or a random share of them are read. The last column is the time to encode the column again.
//
//   scan_benchmark FILE [COLUMN...]
#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <random>

#include "errors/function_ref.h"
#include "formats/file_format.h"

#ifdef SKIFF_MIMALLOC
#include <mimalloc-new-delete.h>  // As the server has it.
#endif

namespace skiff {
namespace {
constexpr RowIndex kWindowRows = 2048;
constexpr std::array kPercents{100U, 50U, 20U, 2U};
constexpr size_t kEncodedBatches = 100;

double best_cpu_nanos(FunctionRef<void()> work) {
  double best = 1e18;
  for (int run = 0; run < 5; ++run) {
    const std::clock_t start = std::clock();
    work();
    best = std::min(best, static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC);
  }
  return best;
}

/// More selections than a branch predictor can learn. Each has row 0.
std::vector<Selection> random_selections(unsigned percent) {
  if (percent == 100) return {{.size = kWindowRows}};
  std::mt19937 random(percent);
  std::vector<Selection> selections(61);
  for (Selection& selection : selections) {
    selection.rows = Buffer::of<RowIndex>(kWindowRows);
    for (RowIndex row = 0; row < kWindowRows; ++row) {
      if (row == 0 || random() % 100 < percent) selection.rows.as<RowIndex>()[selection.size++] = row;
    }
  }
  return selections;
}

void read_column(const FileScan& scan, std::span<const Selection> selections,
                 FunctionRef<void(VectorPtr)> use) {
  size_t turn = 0;
  for (size_t split = 0; split < scan.split_count(); ++split) {
    const std::unique_ptr<SplitReader> reader = scan.open(split);
    while (const RowIndex size = reader->next_window(kWindowRows)) {
      Selection rows = selections[turn++ % selections.size()];
      while (rows[rows.size - 1] >= size) --rows.size;
      use(reader->read(0, rows));
    }
  }
}

void run(const std::string& path, std::span<char*> names) {
  const SourceOptions none;
  const SqlSettings settings;
  const Options options(none, settings);
  const FileFormat& format = file_format("parquet");
  const Location location = locate(path);
  std::shared_ptr<const DataFile> file;
  const double footer_nanos =
      best_cpu_nanos([&] { file = format.make_opener(options)(*location.storage, {location.path}); });
  std::printf("footer: %.2f ms\n%-18s   100%%    50%%    20%%     2%%  write\n", footer_nanos / 1e6,
              "ns a row");
  for (const Field& field : file->schema()) {
    if (!names.empty() && !std::ranges::contains(names, field.name)) continue;
    const FileColumn column{.field = field};
    const std::unique_ptr<FileScan> scan = file->scan({&column, 1});
    std::printf("%-18s", field.name.c_str());
    for (const unsigned percent : kPercents) {
      const std::vector<Selection> selections = random_selections(percent);
      std::printf(" %6.2f", best_cpu_nanos([&] { read_column(*scan, selections, [](const VectorPtr&) {}); }) /
                                file->row_count());
    }
    std::vector<Batch> batches;
    double rows = 0;
    read_column(*scan, random_selections(100), [&](const VectorPtr& vector) {
      if (batches.size() == kEncodedBatches) return;
      batches.push_back({.columns = {vector}, .rows = vector->size});
      rows += vector->size;
    });
    const std::unique_ptr<FileEncoder> encoder = format.make_encoder({field}, options);
    std::printf(" %6.2f   about %.0f distinct\n", best_cpu_nanos([&] { encoder->encode(batches); }) / rows,
                file->statistics(field).distinct.value_or(0));
  }
}
}  // namespace
}  // namespace skiff

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("usage: scan_benchmark FILE [COLUMN...]");
  skiff::run(argv[1], {argv + 2, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
