"""What makes a program that was written for classic Spark run over Spark Connect."""
