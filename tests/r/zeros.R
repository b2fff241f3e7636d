# Zeros replaced by zCompositions 1.6, in small simulated tables that are saved with the answers.
# From the project's root: Rscript tests/r/zeros.R
suppressMessages({library(zCompositions); library(jsonlite)})
set.seed(1)

depth <- rlnorm(20, 0, 0.5)
counts <- sapply(c(40, 12, 2, 1, 0.7), function(mean) rpois(20, depth * mean))
of_counts <- function(method)
  cmultRepl(counts, method = method, z.warning = 1, z.delete = FALSE, suppress.print = TRUE)

limits <- c(0, 0, 1.5, 0.6)
amounts <- round(rlnorm(20, 0, 0.3) * sapply(c(3, 2, 1, 0), function(mean) rlnorm(20, mean, 0.6)), 2)
amounts[sweep(amounts, 2, limits, "<")] <- 0

write_json(digits = I(12), path = "tests/r/zeros.json", list(
  counts = counts, gbm = unname(as.matrix(of_counts("GBM"))), czm = unname(as.matrix(of_counts("CZM"))),
  amounts = amounts, limits = limits,
  multiplicative = unname(as.matrix(multRepl(amounts, label = 0, dl = limits))),
  lrem = unname(as.matrix(lrEM(amounts, label = 0, dl = limits, ini.cov = "multRepl",
                               tolerance = 1e-11, max.iter = 2000, suppress.print = TRUE)))))
