"""RDD operations. rdds.out is what `spark-submit rdds.py FOLDER` prints."""

import sys
from operator import add

from pyspark import SparkConf, SparkContext
from pyspark.sql import Row, SparkSession

sc = SparkContext(conf=SparkConf().setMaster("local[2]").setAppName("rdds"))
spark = SparkSession(sc)
numbers = sc.parallelize(list(range(11)), 3)
print(sc.appName, sc.defaultParallelism, numbers.glom().collect(), sc.range(7).glom().collect())
print(numbers.take(5), numbers.top(2), numbers.fold(1, add), numbers.stats(), numbers.histogram(2))
print(numbers.sample(False, 0.5, 7).collect(), numbers.zipWithIndex().collect()[-1])

seen, names = sc.accumulator(0), sc.broadcast(["ant", "bee", "cat", None])
pairs = numbers.map(lambda n: seen.add(1) or (names.value[n % 4], n))
sums = pairs.reduceByKey(add)
print(sums.glom().collect(), sums.count(), seen.value)
print(sums.leftOuterJoin(sc.parallelize([("ant", "x"), ("ant", "y")])).collect())
print(numbers.sortBy(lambda n: n % 4, False).collect(), numbers.coalesce(2).glom().collect())

numbers.saveAsTextFile(f"{sys.argv[1]}/numbers")
print(sorted(sc.textFile(f"{sys.argv[1]}/numbers", 5).collect()))
frame = sums.map(lambda pair: Row(name=pair[0], total=pair[1])).toDF()
print(frame.dtypes, frame.rdd.getNumPartitions(), frame.rdd.map(lambda row: row.total).collect())
frame.foreach(lambda row: seen.add(row.total))
print(seen.value, spark.createDataFrame(pairs, "k string, v int").toJSON().first())
sc.stop()
