import static org.apache.spark.sql.functions.*;

import java.util.List;
import org.apache.spark.sql.*;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.StructType;

/** A job for spark-connect-client-jvm. Its arguments are a server's URL and an empty folder. */
public class Orders {
  public static void main(String[] arguments) throws Exception {
    SparkSession spark = SparkSession.builder().remote(arguments[0]).getOrCreate();
    String path = arguments[1] + "/orders";
    spark.conf().set("spark.sql.session.timeZone", "UTC");
    spark.range(1000)
        .selectExpr("id", "int(id % 3) AS store", "date_add(DATE '2025-01-01', int(id % 90)) AS day",
            "CAST(id % 17 * 1.25 AS DECIMAL(8, 2)) AS price")
        .write().partitionBy("store").parquet(path);
    Dataset<Row> stores = spark.createDataFrame(
        List.of(RowFactory.create(0, "Oslo"), RowFactory.create(1, "Graz"), RowFactory.create(2, null)),
        StructType.fromDDL("store INT, city STRING"));
    Dataset<Row> orders = spark.read().parquet(path).cache();
    Dataset<Row> report = orders.join(stores, orders.col("store").equalTo(stores.col("store")))
        .groupBy(col("city"), month(col("day")).as("month"))
        .agg(sum("price").as("revenue"), max("day").as("last"))
        .withColumn("rank", rank().over(Window.partitionBy("city").orderBy(desc("revenue"))))
        .orderBy("city", "rank");
    report.printSchema();
    report.show(4, false);
    System.out.println(report.tail(1) instanceof Row[] rows ? rows[0] : null);
    System.out.println(orders.count() + " " + orders.stat().approxQuantile("id", new double[] {0.5}, 0)[0]);

    report.createOrReplaceTempView("report");
    System.out.println(spark.sql("SELECT array(city), map(month, revenue), struct(last) FROM report "
        + "WHERE rank = ? AND city = ?", new Object[] {1, "Oslo"}).collectAsList());
    System.out.println(spark.createDataset(List.of("b", "a"), Encoders.STRING()).sort("value").collectAsList());
    System.out.println(spark.range(3).as(Encoders.LONG()).filter(col("id").isin(1, 2)).collectAsList());
    System.out.println(spark.catalog().listColumns("report").collectAsList().get(2).dataType());
    try {
      orders.select("missing").collect();
    } catch (Exception error) {
      System.out.println(error instanceof AnalysisException && error.getMessage().contains("UNRESOLVED_COLUMN"));
    }
    spark.stop();
  }
}
