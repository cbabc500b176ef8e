#include "sql/keywords.h"

#include <algorithm>
#include <ranges>

namespace skiff {
namespace {
constexpr std::string_view kReserved =
    "all and any as authorization both call case cast check collate collation collations column "
    "constraint create cross current_date current_path current_schema current_time current_timestamp "
    "current_user distinct else end escape except execute false fetch filter for foreign from full grant "
    "group having in inner intersect into is join lateral leading left natural not null offset on only or "
    "order outer overlaps primary recursive references right select session_user some sql table then time "
    "to trailing union unique unknown user using when where with within ";
constexpr std::string_view kOthers =
    "add after aggregate alter always analyze anti any_value approx archive array asc asensitive at "
    "atomic begin bernoulli between bigint binary binding boolean bucket buckets by byte cache called "
    "cascade catalog catalogs change changes char character clear close cluster clustered codegen "
    "collection columns comment commit compact compactions compensation compute concatenate condition "
    "contains continue cost cube current current_database cursor data database databases date dateadd "
    "datediff date_add date_diff day dayofyear days dbproperties dec decimal declare default default_path "
    "defined definer delay delete delimited desc describe deterministic dfs directories directory "
    "distance distribute div do double drop elseif enforced escaped evolution exact exchange exclude "
    "exclusive exists exit explain export extend extended external extract fields fileformat first float "
    "flow following format formatted found function functions generated geography geometry global "
    "grouping handler hour hours identified identifier identity if ignore ilike immediate import include "
    "inclusive increment index indexes inpath input inputformat insensitive insert int integer interval "
    "invoker items iterate json key keys language last lazy leave level like limit lines list load local "
    "location lock locks logical long loop macro map matched materialized max measure merge metrics "
    "microsecond microseconds millisecond milliseconds minus minute minutes modifies month months msck "
    "name namespace namespaces nanosecond nanoseconds nearest next no none norely nulls numeric of open "
    "option options out outputformat over overlay overwrite partition partitioned partitions path percent "
    "pivot placing position preceding principals procedure procedures properties purge qualify quarter "
    "query range read reads real recordreader recordwriter recover recursion reduce refresh rely rename "
    "repair repeat repeatable replace reset respect restrict return returns revoke role roles rollback "
    "rollup row rows schema schemas second seconds security semi separated serde serdeproperties set sets "
    "short show similarity single skewed smallint sort sorted source specific sqlexception sqlstate start "
    "statistics stored stratify stream streaming string struct substr substring sync system system_path "
    "system_time system_version tables tablesample target tblproperties terminated timediff timestamp "
    "timestampadd timestampdiff timestamp_ltz timestamp_ntz tinyint touch transaction transactions "
    "transform trim true truncate try_cast type unarchive unbounded uncache unlock unpivot unset until "
    "update use value values var varchar variable variant version view views void watermark week weeks "
    "while window without x year years zone ";
}  // namespace

const std::map<std::string_view, bool>& keywords() {
  static const auto kKeywords = [] {
    std::map<std::string_view, bool> all;
    for (const std::string_view list : {kReserved, kOthers}) {
      for (const auto word : std::views::split(list, ' ')) {
        if (!word.empty()) all.emplace(std::string_view(word), list == kReserved);
      }
    }
    return all;
  }();
  return kKeywords;
}

bool reserves_keywords(const SqlSettings& settings) {
  return settings.ansi && settings.flag("spark.sql.ansi.enforceReservedKeywords");
}
}  // namespace skiff
