# Times lmerTest on one table: see mixed.py. Arguments: folder, rows, parts.
suppressMessages(library(lmerTest))
arguments <- commandArgs(TRUE)
rows <- as.integer(arguments[2])
parts <- as.integer(arguments[3])
table <- matrix(readBin(file.path(arguments[1], "table"), "double", rows * (parts + 2)), rows)
basis <- apply(contr.helmert(parts), 2, function(each) each / sqrt(sum(each^2)))

job <- function() {
  logs <- log(table[, -(1:2)])
  d <- list(y = table[, 1], group = table[, 2], balances = logs %*% basis,
            t = rowSums(logs) / sqrt(parts))
  model <- lmer(y ~ balances + t + (1 | group), d)
  tested <- list(1 + 1:parts, 2:parts, parts + 1)
  list(coef(summary(model)),
       lapply(tested, function(each) contestMD(model, diag(parts + 1)[each, , drop = FALSE])))
}

times <- c()
while (length(times) < 2 || (sum(times) < 1.5 && length(times) < 25)) {
  start <- Sys.time()
  job()
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
cat(median(times[-1]))
