#include <libpq-fe.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "databases/postgres/values.h"
#include "errors/spark_error.h"
#include "storage/shipped_files.h"
#include "types/machine_zone.h"
#include "types/time_zone.h"

namespace skiff::database {
namespace {
using namespace postgres;
using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

/// A signature, flags, and the size of an extension.
constexpr std::string_view kCopyHeader("PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0", 19);
constexpr std::string_view kCopyTrailer = "\xff\xff";
/// A part's rows mostly fit one of a scan's pieces.
constexpr int64_t kPartBytes = 3 << 20;
constexpr int64_t kMostParts = 100'000;
constexpr const char* kElement = "element";

/// What the catalog says of a result's column, or of its elements.
struct StoredType {
  Oid number;
  int modifier;
  bool is_enum;
  std::string output_function;
};

std::optional<Type> native_type(const StoredType& stored, bool prefers_ntz) {
  switch (stored.number) {
    case kBool:
      return TypeId::kBoolean;
    case kInt2:
      return TypeId::kShort;
    case kInt4:
      return TypeId::kInt;
    case kInt8:
      return TypeId::kLong;
    case kFloat4:
      return TypeId::kFloat;
    case kFloat8:
      return TypeId::kDouble;
    case kNumeric: {
      const int packed = std::max(stored.modifier - 4, 0);
      return decimal_from_database(packed >> 16, ((packed & 0x7ff) ^ 1024) - 1024);
    }
    case kBytea:
      return TypeId::kBinary;
    case kDate:
      return TypeId::kDate;
    case kTimestamp:
      return prefers_ntz ? TypeId::kTimestampNtz : TypeId::kTimestamp;
    case kTimestampTz:
      return TypeId::kTimestamp;
    case kText:
    case kVarchar:
    case kBpchar:
    case kName:
    case kJson:
    case kJsonb:
    case kUuid:
      return TypeId::kString;
    default:
      return stored.is_enum ? std::optional<Type>(TypeId::kString) : std::nullopt;
  }
}

/// SQL that turns a value of a rarer type into one that is decoded here, as which it then sets `stored`.
std::string converted(const std::string& value, StoredType& stored) {
  const auto as = [&](TypeNumber number, std::string sql) { return stored.number = number, std::move(sql); };
  if (stored.number == kOid && value == kElement) return as(kInt8, value + "::bigint");
  if (stored.number == kOid) {
    stored.modifier = (20 << 16) + 4;
    return as(kNumeric, value + "::bigint::numeric");
  }
  if (stored.number == kInterval && value == kElement) {  // As the JDBC driver spells it.
    std::string text;
    for (const auto& [part, unit] : {std::pair("year", "years"),
                                     {"month", "mons"},
                                     {"day", "days"},
                                     {"hour", "hours"},
                                     {"minute", "mins"}})
      text += str_cat("extract(", part, " FROM ", value, ") || ' ", unit, " ' || ");
    return as(kText, str_cat(text, "to_char(extract(second FROM ", value, "), 'FM90.099999') || ' secs'"));
  }
  if (stored.number == kTime) return as(kTimestamp, "DATE '1970-01-01' + " + value);
  if (stored.number == kTimeTz) return as(kTimestampTz, "DATE '1970-01-01' + " + value);
  if (stored.number == kBit && stored.modifier == 1) return as(kBool, value + " = B'1'");
  if (stored.number == kBit) return as(kBytea, str_cat("convert_to(", value, "::text, 'UTF8')"));
  return as(kText, str_cat("pg_catalog.textin(", stored.output_function, '(', value, "))"));
}

Comparable comparable(const StoredType& stored, const Type& type) {
  if (stored.number == kText || stored.number == kVarchar) return Comparable::kEquality;
  const int digits = std::max(stored.modifier - 4, 0) >> 16;
  const bool is_utc =
      TimeZone::named(machine_time_zone()).name() == "UTC" || machine_time_zone() == "Etc/UTC";
  const bool is_same = type.is_integral() || type.is(TypeId::kBoolean) || type.is(TypeId::kDate) ||
                       type.is(TypeId::kTimestampNtz) || (type.is(TypeId::kTimestamp) && is_utc) ||
                       (type.is(TypeId::kDecimal) && digits > 0 && digits <= Type::kMaxPrecision);
  return is_same ? Comparable::kAll : Comparable::kOnlyNull;
}

class PostgresConnection final : public Connection {
 public:
  explicit PostgresConnection(const JdbcUrl& url) : prefers_ntz_(url.prefers_ntz) {
    url.allow_only(
        " user password ssl sslmode sslrootcert sslcert sslkey sslpassword sslfactory applicationname options"
        " connecttimeout logintimeout sockettimeout currentschema targetservertype querytimeout stringtype"
        " tcpkeepalive preparethreshold defaultrowfetchsize rewritebatchedinserts binarytransfer ");
    std::map<std::string, std::string> given{
        {"host", url.hosts.empty() ? "localhost" : str_join(url.hosts, ",", std::identity())},
        {"port", str_join(url.ports, ",", std::identity())},
        {"dbname", url.database},
        {"client_encoding", "UTF8"},
        {"gssencmode", "disable"},
        {"application_name", url.property("applicationname")},
        {"fallback_application_name", "Skiff"},
        {"connect_timeout",
         url.properties.contains("connecttimeout") ? url.property("connecttimeout") : "10"}};
    for (const char* key :
         {"user", "password", "sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword", "options"})
      given[key] = url.property(key);
    if (given["sslmode"].empty() && url.properties.contains("ssl") && url.property("ssl") != "false")
      given["sslmode"] =
          url.property("sslfactory").ends_with("NonValidatingFactory") ? "require" : "verify-full";
    if (given["sslrootcert"].empty() && given["sslmode"].starts_with("verify"))
      given["sslrootcert"] = certificate_file();
    if (const std::string kind = url.property("targetservertype"); !kind.empty())
      given["target_session_attrs"] = kind == "secondary"         ? "standby"
                                      : kind == "preferSecondary" ? "prefer-standby"
                                                                  : kind;
    std::vector<const char*> keys;
    std::vector<const char*> values;
    for (const auto& [key, value] : given) {
      keys.push_back(key.c_str());
      values.push_back(value.c_str());
    }
    keys.push_back(nullptr);
    link_.reset(PQconnectdbParams(keys.data(), values.data(), 0));
    if (PQstatus(link_.get()) != CONNECTION_OK) fail();
    PQsetNoticeProcessor(link_.get(), [](void*, const char*) {}, nullptr);
    canceller_.reset(PQgetCancel(link_.get()));
    const std::string zone = machine_time_zone();
    std::string settings =
        str_cat("SET DateStyle = ISO; SET TimeZone = ", quoted(zone.contains('/') ? zone : "UTC"));
    if (const std::string path = url.property("currentschema"); !path.empty())
      settings += str_cat("; SELECT set_config('search_path', ", quoted(path), ", false)");
    if (const std::string seconds = url.property("querytimeout"); !seconds.empty())
      settings += "; SET statement_timeout = " + quoted(seconds + 's');
    run(settings);
  }

  std::string quote_name(std::string_view name) override {
    return owned(PQescapeIdentifier(link_.get(), name.data(), name.size()));
  }
  void execute(const std::string& sql) override { run(sql); }
  void interrupt() override {
    std::array<char, 256> unread{};
    PQcancel(canceller_.get(), unread.data(), unread.size());
  }

  std::vector<ResultColumn> describe(const std::string& query) override {
    const Result shape = run_one(query);
    std::vector<ResultColumn> columns;
    for (int i = 0; i < PQnfields(shape.get()); ++i) columns.push_back(describe_column(*shape, i));
    return columns;
  }

  /// By the rows' places, which a snapshot keeps. Only a plain pass over the table gains by that.
  TableParts divide(const std::string& table, const std::string& query) override {
    const Result plan = run_one("EXPLAIN " + query);
    std::string steps;
    for (int i = 0; i < PQntuples(plan.get()); ++i) steps += PQgetvalue(plan.get(), i, 0);
    const size_t rows = steps.find(" rows=");
    TableParts parts{{}, rows == std::string::npos ? 1 : std::atof(&steps[rows + 6])};
    constexpr int kFirstWithRangeScans = 140'000;
    if (table.empty() || table.contains('(') || !steps.contains("Seq Scan") || steps.contains("Foreign") ||
        PQserverVersion(link_.get()) < kFirstWithRangeScans)
      return parts;
    const Result sizes =
        checked(PQexecParams(link_.get(),
                             str_cat("SELECT max(pg_relation_size(oid)), current_setting('block_size') FROM "
                                     "pg_class, to_regclass(",
                                     quoted(table),
                                     ") root WHERE has_table_privilege(root, 'SELECT') AND relkind IN ('r', "
                                     "'m') AND (oid = root OR oid IN (SELECT "
                                     "relid FROM pg_partition_tree(root)))")
                                 .c_str(),
                             0, nullptr, nullptr, nullptr, nullptr, 0),
                /*may_fail=*/true);
    if (PQntuples(sizes.get()) == 0) return parts;
    const int64_t page = std::atoll(PQgetvalue(sizes.get(), 0, 1));
    const int64_t pages = std::atoll(PQgetvalue(sizes.get(), 0, 0)) / page;
    const int64_t step = std::max(kPartBytes / page, pages / kMostParts);
    for (int64_t first = 0; first < pages && pages > step; first += step) {
      parts.conditions.push_back(str_cat("ctid >= '(", first, ",0)'"));
      if (first + step < pages) parts.conditions.back() += str_cat(" AND ctid < '(", first + step, ",0)'");
    }
    return parts;
  }

  std::string share_snapshot() override {
    // The server would compile each part's query, start workers for it, or read the whole table for the last.
    const std::string begin =
        "BEGIN ISOLATION LEVEL REPEATABLE READ; SET LOCAL jit = off; SET LOCAL "
        "max_parallel_workers_per_gather = 0; ";
    const Result name = run(begin + "SELECT pg_export_snapshot()");
    return str_cat(begin, "SET TRANSACTION SNAPSHOT ", quoted(PQgetvalue(name.get(), 0, 0)));
  }

  void start_query(const std::string& query) override {
    run_one(str_cat("COPY (", query, "\n) TO STDOUT (FORMAT binary)"));
    unread_header_ = kCopyHeader.size();
  }

  // The server sends each row as one message.
  bool fetch(RowBytes& out, size_t bytes) override {
    while (out.size() < bytes) {
      char* message = nullptr;
      const int size = PQgetCopyData(link_.get(), &message, 0);
      if (size < 0) return end_copy(), false;
      const std::unique_ptr<char, decltype(&PQfreemem)> owner(message, PQfreemem);
      const std::string_view row = std::string_view(message, size).substr(std::exchange(unread_header_, 0));
      if (row != kCopyTrailer) out.append(row);
    }
    return true;
  }

  WrittenColumn written_column(const Field& field) override { return cell_encoder(field); }

  /// Binary values must be of the columns' very types. Others pass through a temporary table, and are cast.
  void start_insert(const std::string& table, const std::vector<std::string>& columns,
                    std::span<const WrittenColumn> written) override {
    const std::string list = str_join(columns, ", ", std::identity());
    const Result shape = run_one(str_cat("SELECT ", list, " FROM ", table, " WHERE false"));
    std::string sent;
    std::string casts;
    bool fits = true;
    for (size_t i = 0; i < columns.size(); ++i) {
      const Oid type = PQftype(shape.get(), static_cast<int>(i));
      const Result names = run(
          str_cat("SELECT format_type(", type, ", -1), ", quoted(written[i].sql_type), "::regtype = ", type));
      const bool is_text = written[i].sql_type.starts_with("text");
      fits = fits && (*PQgetvalue(names.get(), 0, 1) == 't' ||
                      (written[i].sql_type == "text" && (type == kVarchar || type == kBpchar)));
      sent += str_cat(i == 0 ? "" : ", ", columns[i], ' ', written[i].sql_type);
      std::string value = columns[i];
      if (type == kOid) value += "::bigint";
      if (type == kBit)
        value = written[i].sql_type == "bytea" ? str_cat("convert_from(", value, ", 'UTF8')")
                                               : value + "::int::text";
      casts += str_cat(i == 0 ? "" : ", ", value,
                       is_text || type == kBit ? str_cat("::", PQgetvalue(names.get(), 0, 0)) : "");
    }
    if (!fits) {
      run(str_cat("CREATE TEMPORARY TABLE skiff_rows (", sent, ") ON COMMIT DROP"));
      after_copy_ = str_cat("INSERT INTO ", table, " (", list, ") SELECT ", casts, " FROM skiff_rows");
    }
    run_one(str_cat("COPY ", fits ? table : "skiff_rows", " (", list, ") FROM STDIN (FORMAT binary)"));
    send(kCopyHeader);
  }

  void insert(const Buffer& rows) override { send({rows.as<char>(), rows.size()}); }

  void end_insert() override {
    send(kCopyTrailer);
    if (PQputCopyEnd(link_.get(), nullptr) != 1) fail();
    end_copy();
    if (!after_copy_.empty()) run(after_copy_);
  }

  void delete_rows(const std::string& table, bool cascade) override {
    run(str_cat("TRUNCATE TABLE ", table, cascade ? " CASCADE" : ""));
  }

 private:
  std::optional<std::string> quote_text(std::string_view text) override {
    char* literal = PQescapeLiteral(link_.get(), text.data(), text.size());
    return literal == nullptr ? std::nullopt : std::optional(owned(literal));
  }
  std::string quoted(std::string_view text) {
    return owned(PQescapeLiteral(link_.get(), text.data(), text.size()));
  }

  std::string owned(char* text) const {
    if (text == nullptr) fail();
    return std::unique_ptr<char, decltype(&PQfreemem)>(text, PQfreemem).get();
  }

  [[noreturn]] void fail() const { throw std::runtime_error(PQerrorMessage(link_.get())); }

  Result checked(PGresult* given, bool may_fail = false) const {
    Result result(given, PQclear);
    if (!may_fail && PQresultStatus(given) == PGRES_FATAL_ERROR) fail();
    return result;
  }
  Result run(const std::string& sql) { return checked(PQexec(link_.get(), sql.c_str())); }
  /// Refuses a second statement.
  Result run_one(const std::string& sql) {
    return checked(PQexecParams(link_.get(), sql.c_str(), 0, nullptr, nullptr, nullptr, nullptr, 0));
  }

  void send(std::string_view bytes) {
    if (PQputCopyData(link_.get(), bytes.data(), static_cast<int>(bytes.size())) != 1) fail();
  }
  void end_copy() {
    while (PGresult* result = PQgetResult(link_.get())) checked(result);
  }

  /// As declared; or else, since CREATE TABLE AS declares none, as in the first rows. 0 if that tells
  /// nothing.
  int dimensions_of(Oid table, int column) {
    const Result declared =
        run(str_cat("SELECT attndims, quote_ident(attname), attrelid::regclass FROM pg_attribute"
                    " WHERE attrelid = ",
                    table, " AND attnum = ", column));
    if (PQntuples(declared.get()) == 0) return 0;
    const auto fact = [&](int place) { return PQgetvalue(declared.get(), 0, place); };
    if (const int dimensions = std::atoi(fact(0)); dimensions > 0) return dimensions;
    const Result seen = run(str_cat("SELECT max(n) FROM (SELECT array_ndims(", fact(1), ") AS n FROM ",
                                    fact(2), " LIMIT 100) first_rows"));
    return std::atoi(PQgetvalue(seen.get(), 0, 0));
  }

  ResultColumn describe_column(const PGresult& shape, int index) {
    const std::string name = PQfname(&shape, index);
    StoredType stored{PQftype(&shape, index), PQfmod(&shape, index)};
    int dimensions = 0;
    if (!native_type(stored, prefers_ntz_)) {
      const Result facts = run(str_cat(
          "SELECT coalesce(e.oid, t.oid), coalesce(e.typtype, t.typtype), coalesce(e.typoutput, t.typoutput),"
          " e.oid IS NOT NULL FROM pg_type t LEFT JOIN pg_type e ON e.typarray = t.oid WHERE t.oid = ",
          stored.number));
      const auto fact = [&](int column) { return PQgetvalue(facts.get(), 0, column); };
      stored = {static_cast<Oid>(std::atoll(fact(0))), stored.modifier, *fact(1) == 'e', fact(2)};
      if (*fact(3) == 't')
        dimensions = std::max(dimensions_of(PQftable(&shape, index), PQftablecol(&shape, index)), 1);
    }
    const std::string column = quote_name(name);
    std::string selected = column;
    const bool is_native = native_type(stored, prefers_ntz_).has_value();
    if (!is_native && dimensions == 0) selected = converted(column, stored);
    if (!is_native && dimensions > 0) {
      const std::string each = converted(kElement, stored);
      selected = dimensions > 1
                     ? column + "::text[]"
                     : str_cat("CASE WHEN ", column, " IS NOT NULL THEN ARRAY(SELECT ", each,
                               " FROM (SELECT unnest(", column, ") AS ", kElement, ") elements) END");
      if (dimensions > 1) stored.number = kText;
    }
    Type type = native_type(stored, prefers_ntz_).value_or(TypeId::kString);
    for (int level = 0; level < dimensions; ++level) type = Type::array(type);
    return {{name, type},
            selected,
            cell_decoder(stored.is_enum ? kText : static_cast<TypeNumber>(stored.number), type),
            is_native && dimensions == 0 ? comparable(stored, type) : Comparable::kOnlyNull};
  }

  bool prefers_ntz_;
  std::unique_ptr<PGconn, decltype(&PQfinish)> link_{nullptr, PQfinish};
  std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> canceller_{nullptr, PQfreeCancel};
  size_t unread_header_ = 0;
  std::string after_copy_;
};
}  // namespace

std::unique_ptr<Connection> connect_postgres(const JdbcUrl& url) {
  return std::make_unique<PostgresConnection>(url);
}
}  // namespace skiff::database
