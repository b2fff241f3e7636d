# Times coxph on one table: see survival.py. Argument: its CSV file, whose last columns are parts.
library(survival)
table <- read.csv(commandArgs(TRUE)[1])
parts <- as.matrix(table[-(1:2)])
basis <- contr.helmert(ncol(parts))

job <- function() {
  logs <- log(parts)
  d <- list(y = Surv(table$time, table$event), balances = logs %*% basis, t = rowSums(logs))
  models <- lapply(c(y ~ balances + t, y ~ balances, y ~ t), coxph, d)
  list(sapply(models, logLik), sqrt(diag(vcov(models[[1]]))))
}

times <- c()
while (length(times) < 3 || (sum(times) < 1.5 && length(times) < 25)) {
  times <- c(times, sum(system.time(job(), gcFirst = FALSE)[1:2]))
}
cat(median(times[-1]))
