# Times lmrob on one table: see mm.py. Argument: its CSV file, with the response before the parts.
library(robustbase)
table <- as.matrix(read.csv(commandArgs(TRUE)[1]))
set.seed(1)
times <- replicate(4, sum(system.time(vcov(lmrob(table[, 1] ~ log(table[, -1]))))[1:2]))
cat(median(times[-1]))
